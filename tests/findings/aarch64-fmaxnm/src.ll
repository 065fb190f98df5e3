; run: @f(0x7FF0000020000000) -> {0x3FFFFFFFE0000000}

define float @f(float %x) {
  %v0 = fcmp oge float %x, 0x3FFFFFFFE0000000
  %v1 = select i1 %v0, float %x, float 0x3FFFFFFFE0000000
  ret float %v1
}
