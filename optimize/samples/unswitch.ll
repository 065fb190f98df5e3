define i8 @walk(i2 noundef %steps, i1 %run) {
entry:
  br label %test
test:
  %left = phi i2 [ %steps, %entry ], [ %fewer, %step ]
  %distance = phi i8 [ 0, %entry ], [ %further, %step ]
  %arrived = icmp eq i2 %left, 0
  br i1 %arrived, label %exit, label %pace
pace:
  br i1 %run, label %leap, label %step
leap:
  br label %step
step:
  %stride = phi i8 [ 1, %pace ], [ 3, %leap ]
  %further = add i8 %distance, %stride
  %fewer = sub i2 %left, 1
  br label %test
exit:
  ret i8 %distance
}
