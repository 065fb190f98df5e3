@warning = private constant [9 x i8] c"dividing\00"

declare i32 @puts(ptr)

define i32 @warn(i32 noundef %x) {
  %written = call i32 @puts(ptr @warning)
  %quotient = sdiv i32 %x, 0
  ret i32 %quotient
}
