define i32 @quotient(i32 %x, i32 %y) {
  %quotient = sdiv i32 %x, %y
  ret i32 %quotient
}

define i32 @bit(i32 %position) {
  %bit = shl i32 1, %position
  ret i32 %bit
}
