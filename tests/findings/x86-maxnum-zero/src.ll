; run: @f(0.000000e+00) -> {0.000000e+00}

declare float @llvm.maxnum.f32(float, float)

define float @f(float %x) {
  %v0 = call float @llvm.maxnum.f32(float %x, float -0.000000e+00)
  ret float %v0
}
