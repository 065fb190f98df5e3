; run: @f(0xH7C00) -> {0xHFE00, 0xH7E00}

define half @f(half %x) {
  %v0 = fdiv half %x, %x
  %v1 = fneg ninf half %v0
  ret half %v1
}
