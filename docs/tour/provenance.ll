; Returns -1, or 1 where %high lies just after %low.
define i8 @touch() {
entry:
  %low = alloca i8
  %high = alloca i8
  store i8 0, ptr %high
  %low.end = getelementptr i8, ptr %low, i64 1
  %end.bits = ptrtoint ptr %low.end to i64
  %high.bits = ptrtoint ptr %high to i64
  %touch = icmp eq i64 %end.bits, %high.bits
  br i1 %touch, label %write, label %exit
write:
  %place = inttoptr i64 %high.bits to ptr
  store i8 1, ptr %place
  %byte = load i8, ptr %high
  ret i8 %byte
exit:
  ret i8 -1
}
