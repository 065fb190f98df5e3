define i8 @confirm(i8 %guess, i8 noundef %answer) {
entry:
  %right = icmp eq i8 %answer, %guess
  br i1 %right, label %found, label %missed
found:
  ret i8 %answer
missed:
  ret i8 0
}

define void @poke(ptr noundef %a, ptr noundef %b) {
entry:
  %a.bits = ptrtoint ptr %a to i64
  %b.bits = ptrtoint ptr %b to i64
  %same = icmp eq i64 %a.bits, %b.bits
  br i1 %same, label %write, label %exit
write:
  %place = inttoptr i64 %b.bits to ptr
  store i8 1, ptr %place
  br label %exit
exit:
  ret void
}
