; run: @f(0xLFFFFFFFFFFFFFFFE400EFFFFFFFFFFFF) -> {0xLFFFFFFFFFFFFFFFE3F8EFFFFFFFFFFFF}

declare fp128 @llvm.ldexp.f128.i8(fp128, i8)

define fp128 @f(fp128 %x) {
  %v0 = call fp128 @llvm.ldexp.f128.i8(fp128 %x, i8 -128)
  ret fp128 %v0
}
