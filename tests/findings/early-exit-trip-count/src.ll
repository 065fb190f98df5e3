; run: @f(poison, false) -> {poison}

source_filename = "input"

define i8 @f(i8 %x, i1 %y) local_unnamed_addr {
b0:
  br label %b1

b1:
  %v0 = phi i8 [ 0, %b0 ], [ %v1, %b3 ]
  br i1 %y, label %b3, label %b2

b2:
  ret i8 %x

b3:
  %v1 = add i8 %v0, 1
  %v2 = icmp eq i8 %v0, %x
  br i1 %v2, label %b2, label %b1
}
