define i8 @step_over() {
entry:
  %low = alloca i8
  %high = alloca i8
  %low.end = getelementptr i8, ptr %low, i64 1
  %end.bits = ptrtoint ptr %low.end to i64
  %high.bits = ptrtoint ptr %high to i64
  %touch = icmp eq i64 %end.bits, %high.bits
  br i1 %touch, label %write, label %exit
write:
  %place = inttoptr i64 %end.bits to ptr
  store i8 1, ptr %place
  br label %exit
exit:
  ret i8 0
}
