; run: @f(-0.000000e+00) -> {-0.000000e+00}

define float @f(float %x) {
  %v0 = fcmp uge float %x, 0.000000e+00
  %v1 = select i1 %v0, float %x, float 0.000000e+00
  ret float %v1
}
