declare i32 @putchar(i32)

define i8 @ratio(i8 noundef %part, i8 noundef %whole) {
  %ratio = sdiv i8 %part, %whole
  %written = call i32 @putchar(i32 33)
  ret i8 %ratio
}
