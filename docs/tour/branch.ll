define i8 @sign(i1 %negative) {
entry:
  br i1 %negative, label %minus, label %plus
minus:
  ret i8 -1
plus:
  ret i8 1
}
