@low = global i8 0
@high = global i8 0

define i8 @overrun_twice(i64 noundef %offset) {
entry:
  store i8 1, ptr @high
  %place = getelementptr i8, ptr @low, i64 %offset
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i8, ptr @high
  store i8 2, ptr %place
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %seen
}
