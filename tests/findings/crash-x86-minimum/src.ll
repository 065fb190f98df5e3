declare fp128 @llvm.minimum.f128(fp128, fp128)

define fp128 @f177(fp128 %x) {
  %v0 = call fp128 @llvm.minimum.f128(fp128 %x, fp128 %x)
  ret fp128 %v0
}
