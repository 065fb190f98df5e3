; run: @f(14) -> {-14}

define i64 @f(i64 %x) {
  %v0 = sdiv exact i64 %x, -1
  ret i64 %v0
}
