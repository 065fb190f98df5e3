define i8 @overwrite(ptr noalias noundef %mine, ptr noundef %other) {
  store i8 1, ptr %mine
  store i8 2, ptr %other
  %byte = load i8, ptr %mine
  ret i8 %byte
}
