; Floats and vectors in every kind of register, and the runtime functions that their code calls.

@format = private constant [7 x i8] c"%d %f\0A\00"

declare double @unknown(float, <4 x i32>, double)
declare <3 x i7> @odd(<8 x i1>)
declare i32 @printf(ptr, ...)
declare float @llvm.fma.f32(float, float, float)
declare double @llvm.floor.f64(double)
declare double @llvm.round.f64(double)

define double @mixed(i32 %n, float %a, i8 %pad, double %b) {
  %x = sitofp i32 %n to double
  %y = fpext float %a to double
  %s = fsub double %x, %y
  %r = fdiv double %s, %b
  ret double %r
}

define float @stack_arguments(float %a, float %b, float %c, float %d, float %e, float %f, float %g, float %h, float %i, float %j) {
  %x = fsub float %h, %i
  %r = fmul float %x, %j
  ret float %r
}

define half @halves(half %a, half %b) {
  %r = fadd half %a, %b
  ret half %r
}

define bfloat @narrowed(float %a) {
  %r = fptrunc float %a to bfloat
  ret bfloat %r
}

define fp128 @quad(fp128 %a, fp128 %b, i64 %n) {
  %x = uitofp i64 %n to fp128
  %p = fmul fp128 %a, %x
  %less = fcmp ult fp128 %p, %b
  %r = select i1 %less, fp128 %p, fp128 %b
  ret fp128 %r
}

define i128 @to_wide(double %a) {
  %r = fptosi double %a to i128
  ret i128 %r
}

define float @fused(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

define double @rounded(double %a, double %b) {
  %x = call double @llvm.floor.f64(double %a)
  %y = call double @llvm.round.f64(double %b)
  %r = frem double %x, %y
  ret double %r
}

define <4 x i32> @full_register(<4 x i32> %a, <8 x i16> %b) {
  %c = bitcast <8 x i16> %b to <4 x i32>
  %s = shufflevector <4 x i32> %a, <4 x i32> %c, <4 x i32> <i32 7, i32 0, i32 poison, i32 5>
  %r = mul <4 x i32> %s, %a
  ret <4 x i32> %r
}

define <2 x float> @half_register(<2 x float> %a, <2 x i32> %b) {
  %c = sitofp <2 x i32> %b to <2 x float>
  %r = fsub <2 x float> %a, %c
  ret <2 x float> %r
}

define <16 x i32> @several_registers(<16 x i32> %a, <16 x i1> %mask) {
  %r = select <16 x i1> %mask, <16 x i32> %a, <16 x i32> zeroinitializer
  ret <16 x i32> %r
}

define { double, i32 } @pair(ptr %p) {
  %v = load <2 x double>, ptr %p, align 8
  %x = extractelement <2 x double> %v, i32 1
  %r = insertvalue { double, i32 } { double poison, i32 3 }, double %x, 0
  ret { double, i32 } %r
}

define double @lives_across_calls(float %a, <4 x i32> %v, double %b) {
  %x = call double @unknown(float %a, <4 x i32> %v, double %b)
  %r = fsub double %x, %b
  ret double %r
}

define <3 x i7> @passes_odd_types(<8 x i1> %a) {
  %r = call <3 x i7> @odd(<8 x i1> %a)
  ret <3 x i7> %r
}

define void @prints(i8 noundef %n) {
  %x = sitofp i8 %n to double
  call i32 (ptr, ...) @printf(ptr @format, i32 1, double %x)
  ret void
}
