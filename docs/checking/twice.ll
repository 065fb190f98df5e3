; run: @twice(poison) -> {0, -2}
; run: @twice(1) -> {-2}
define i2 @twice(i2 %x) {
  %f = freeze i2 %x
  %r = add i2 %f, %f
  ret i2 %r
}
