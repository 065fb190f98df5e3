@low = global i8 0
@high = global i8 0

define i8 @overrun(i64 noundef %offset) {
  store i8 1, ptr @high
  %place = getelementptr i8, ptr @low, i64 %offset
  store i8 2, ptr %place
  %byte = load i8, ptr @high
  ret i8 %byte
}
