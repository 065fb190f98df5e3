; int word = 1; *(short *)&word = 2; return word;
define i32 @pun() {
  %word = alloca i32
  store i32 1, ptr %word, !tbaa !4
  store i16 2, ptr %word, !tbaa !5
  %value = load i32, ptr %word, !tbaa !4
  ret i32 %value
}

; void add_twice(char *restrict total, char *step)
define internal void @add_twice(ptr noalias %total, ptr %step) {
  %first = load i8, ptr %step
  store i8 %first, ptr %total
  %second = load i8, ptr %step
  %sum = add i8 %first, %second
  store i8 %sum, ptr %total
  ret void
}

define i8 @overlap() {
  %cell = alloca i8
  store i8 3, ptr %cell
  call void @add_twice(ptr %cell, ptr %cell)
  %value = load i8, ptr %cell
  ret i8 %value
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"short", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
