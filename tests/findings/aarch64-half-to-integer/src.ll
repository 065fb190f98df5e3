; run: @f(0xHFBA4) -> {0xHFBA4}

define half @f(half %x) {
  %v0 = fptosi half %x to i32
  %v1 = sitofp i32 %v0 to half
  ret half %v1
}
