define i32 @pun_twice(ptr noundef %word, ptr noundef %half) {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr %word, !tbaa !3
  store i16 2, ptr %half, !tbaa !4
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %seen
}

!0 = !{!"types"}
!1 = !{!"word", !0, i64 0}
!2 = !{!"half", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
