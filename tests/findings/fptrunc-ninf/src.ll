; run: @f(0x3810000020000000) -> {0x7FF0000000000000}

define float @f(float %x) {
  %v0 = fpext float %x to double
  %v1 = fdiv ninf double 1.270000e+02, %v0
  %v2 = fptrunc double %v1 to float
  ret float %v2
}
