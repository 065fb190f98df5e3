; run: @f(0x7FF8000000000000) -> {0x7FF8000000000000}

declare double @llvm.fabs.f64(double)

define double @f(float %x) {
  %v0 = fpext float %x to double
  %v1 = call double @llvm.fabs.f64(double %v0)
  ret double %v1
}
