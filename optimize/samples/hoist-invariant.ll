define i8 @add_areas(i2 noundef %count, i8 %width, i8 %height) {
entry:
  br label %test
test:
  %left = phi i2 [ %count, %entry ], [ %fewer, %step ]
  %total = phi i8 [ 0, %entry ], [ %more, %step ]
  %finished = icmp eq i2 %left, 0
  br i1 %finished, label %exit, label %step
step:
  %area = mul nsw i8 %width, %height
  %more = add i8 %total, %area
  %fewer = sub i2 %left, 1
  br label %test
exit:
  ret i8 %total
}

define i8 @toggle_bit(i2 noundef %count, i8 %bit) {
entry:
  br label %test
test:
  %left = phi i2 [ %count, %entry ], [ %fewer, %step ]
  %bits = phi i8 [ 0, %entry ], [ %toggled, %step ]
  %finished = icmp eq i2 %left, 0
  br i1 %finished, label %exit, label %step
step:
  %mask = shl i8 1, %bit
  %toggled = xor i8 %bits, %mask
  %fewer = sub i2 %left, 1
  br label %test
exit:
  ret i8 %bits
}
