define i8 @overwrite_twice(ptr noalias noundef %mine, ptr noundef %other) {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i8, ptr %mine
  store i8 2, ptr %other
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %seen
}
