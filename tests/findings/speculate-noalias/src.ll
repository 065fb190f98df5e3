@a1.f64.1 = global double 0.000000e+00, align 8

define float @f(ptr noalias %x, i1 %y, i8 %z) {
  %v0 = alloca double, align 8
  store i8 %z, ptr %x, align 8
  %v1 = select i1 %y, ptr @a1.f64.1, ptr %v0
  %v2 = load float, ptr %v1, align 8
  ret float %v2
}
