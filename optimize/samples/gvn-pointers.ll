define i8 @neighbours() {
entry:
  %low = alloca i8
  %high = alloca i8
  %low.end = getelementptr i8, ptr %low, i64 1
  %high.start = getelementptr i8, ptr %high, i64 0
  %touch = icmp eq ptr %low.end, %high.start
  br i1 %touch, label %write, label %exit
write:
  store i8 1, ptr %high.start
  br label %exit
exit:
  ret i8 0
}

define i8 @read_if_same(ptr %guess, ptr noundef %cell) {
entry:
  %same = icmp eq ptr %guess, %cell
  br i1 %same, label %read, label %exit
read:
  %byte = load i8, ptr %cell
  ret i8 %byte
exit:
  ret i8 0
}

define void @write_if_same(ptr noundef %guess, ptr noalias noundef %cell) {
entry:
  store i8 1, ptr %cell
  %same = icmp eq ptr %guess, %cell
  br i1 %same, label %write, label %exit
write:
  store i8 2, ptr %cell
  br label %exit
exit:
  ret void
}
