; run: @f(0, poison, 0) -> {0}

define i3 @f(i3 %x, i3 %y, i8 %z) {
b0:
  br label %b1

b1:
  %v0 = phi i8 [ 0, %b0 ], [ %v3, %b1 ]
  %v1 = phi i3 [ %x, %b0 ], [ %v2, %b1 ]
  %v2 = add i3 %v1, %y
  %v3 = add i8 %v0, 1
  %v4 = icmp ult i8 %v3, %z
  br i1 %v4, label %b1, label %b2

b2:
  ret i3 %v1
}
