declare i32 @putchar(i32)

define i8 @warn_and_divide(i8 noundef %x) {
  %written = call i32 @putchar(i32 33)
  %quotient = udiv i8 %x, 0
  ret i8 %quotient
}

define i8 @follow_null(i1 noundef %follow) {
entry:
  br i1 %follow, label %read, label %exit
read:
  %byte = load i8, ptr null
  br label %exit
exit:
  %result = phi i8 [ 0, %entry ], [ %byte, %read ]
  ret i8 %result
}
