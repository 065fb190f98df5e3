; run: @f(-3, 0) -> {9}

define i8 @f(i8 %x, i8 %y) {
  %v0 = ashr i8 %x, %y
  %v1 = mul i8 1, %x
  %v2 = mul i8 %v0, %v1
  ret i8 %v2
}
