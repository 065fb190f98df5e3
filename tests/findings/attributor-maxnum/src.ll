; run: @f(0xFFF0002020000000) -> {0xFFF0002020000000, 0xFFF8000000000000, 0xFFF8002020000000, 0.000000e+00, 0x7FF0002020000000, 0x7FF8000000000000, 0x7FF8002020000000}

declare float @llvm.maxnum.f32(float, float)

define float @f(float %x) {
  %v0 = call float @llvm.maxnum.f32(float %x, float 0.000000e+00)
  ret float %v0
}
