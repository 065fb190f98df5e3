; run: @f(-8, 0xFFF8000000000000) -> {-8.000000e+00}

source_filename = "input"

declare float @llvm.maximumnum.f32(float, float)

define float @f(i8 %x, float %y) {
  %v0 = sitofp i8 %x to float
  %v1 = call float @llvm.maximumnum.f32(float %v0, float %y)
  ret float %v1
}
