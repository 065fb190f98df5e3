; run: @f(-4, -9223372036854775808) -> {poison}

define i64 @f(i64 range(i64 1, 63) %x, i64 %y) {
  %v0 = udiv i64 %x, %y
  ret i64 %v0
}
