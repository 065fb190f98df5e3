define i32 @pun(ptr noundef %word, ptr noundef %half) {
  store i32 1, ptr %word, !tbaa !3
  store i16 2, ptr %half, !tbaa !4
  %value = load i32, ptr %word, !tbaa !3
  ret i32 %value
}

!0 = !{!"types"}
!1 = !{!"word", !0, i64 0}
!2 = !{!"half", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
