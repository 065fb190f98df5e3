; run: @f(0xH0000) -> {0xH0000}

declare half @llvm.fabs.f16(half)

define half @f(half %x) {
  %v0 = call nsz half @llvm.fabs.f16(half %x)
  %v1 = call half @llvm.fabs.f16(half %v0)
  ret half %v1
}
