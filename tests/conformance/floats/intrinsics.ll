; LangRef, "Standard C/C++ Library Intrinsics" and "Floating-Point Test Intrinsics".

; run: @sqrt(2) -> {1.4142135623730951}
; run: @sqrt(-0.0) -> {-0.0}
; run: @sqrt(-1) -> {nan, -nan}
define double @sqrt(double %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

; 4097 * 4097 is one more than a float.
; run: @fma(4097, 4097, -16785408) -> {1}
define float @fma(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

; run: @fmuladd(4097, 4097, -16785408) -> {0, 1}
; check: @fmuladd => @fma -> refines
; check: @fma => @fmuladd -> fails
define float @fmuladd(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

; run: @fabs(0xFFF4000000000000) -> {0x7FF4000000000000}
; run: @fabs(-0.0) -> {0.0}
define float @fabs(float %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

; run: @copysign(2, -0.0) -> {-2}
; run: @copysign(-2, nan) -> {2}
define float @copysign(float %a, float %b) {
  %r = call float @llvm.copysign.f32(float %a, float %b)
  ret float %r
}

; run: @floor(-1.5) -> {-2}
; run: @floor(0.5) -> {0}
define double @floor(double %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

; run: @ceil(-0.5) -> {-0.0}
; run: @ceil(1.25) -> {2}
define double @ceil(double %x) {
  %r = call double @llvm.ceil.f64(double %x)
  ret double %r
}

; run: @trunc(-1.75) -> {-1}
define double @trunc(double %x) {
  %r = call double @llvm.trunc.f64(double %x)
  ret double %r
}

; run: @round(2.5) -> {3}
; run: @round(-2.5) -> {-3}
; run: @round(0.49999999999999994) -> {0}
define double @round(double %x) {
  %r = call double @llvm.round.f64(double %x)
  ret double %r
}

; run: @roundeven(2.5) -> {2}
; run: @roundeven(3.5) -> {4}
define double @roundeven(double %x) {
  %r = call double @llvm.roundeven.f64(double %x)
  ret double %r
}

; run: @rint(-0.5) -> {-0.0}
define double @rint(double %x) {
  %r = call double @llvm.rint.f64(double %x)
  ret double %r
}

; run: @minnum(1, 2) -> {1}
; run: @minnum(nan, 2) -> {2}
; run: @minnum(nan, nan) -> {nan, -nan}
define float @minnum(float %a, float %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}

; run: @maxnum(1, 2) -> {2}
; run: @maxnum(1, nan) -> {1}
define float @maxnum(float %a, float %b) {
  %r = call float @llvm.maxnum.f32(float %a, float %b)
  ret float %r
}

; run: @minimum(0, -0.0) -> {-0.0}
; run: @minimum(1, nan) -> {nan, -nan}
define float @minimum(float %a, float %b) {
  %r = call float @llvm.minimum.f32(float %a, float %b)
  ret float %r
}

; run: @maximum(-0.0, 0) -> {0.0}
; run: @maximum(nan, 1) -> {nan, -nan}
define float @maximum(float %a, float %b) {
  %r = call float @llvm.maximum.f32(float %a, float %b)
  ret float %r
}

; run: @minimumnum(0, -0.0) -> {-0.0}
; run: @minimumnum(0x7FF4000000000000, 1) -> {1}
define float @minimumnum(float %a, float %b) {
  %r = call float @llvm.minimumnum.f32(float %a, float %b)
  ret float %r
}

; run: @maximumnum(-0.0, 0) -> {0.0}
; run: @maximumnum(1, nan) -> {1}
define float @maximumnum(float %a, float %b) {
  %r = call float @llvm.maximumnum.f32(float %a, float %b)
  ret float %r
}

; The mask holds signalling NaN, negative infinity, negative zero and positive subnormal.
; run: @is_class(0x7FF4000000000000) -> {true}
; run: @is_class(nan) -> {false}
; run: @is_class(-inf) -> {true}
; run: @is_class(inf) -> {false}
; run: @is_class(-0.0) -> {true}
; run: @is_class(0) -> {false}
; run: @is_class(1e-40) -> {true}
; run: @is_class(-1e-40) -> {false}
; run: @is_class(1) -> {false}
define i1 @is_class(float %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 165)
  ret i1 %r
}

; run: @ldexp(3, 4) -> {48}
; run: @ldexp(1, -149) -> {0x36A0000000000000}
; run: @ldexp(1, 128) -> {inf}
define float @ldexp(float %x, i32 %n) {
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 %n)
  ret float %r
}

; run: @frexp(48) -> {{ float 0.75, i32 6 }}
; run: @frexp(0) -> {{ float 0.0, i32 0 }}
define { float, i32 } @frexp(float %x) {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  ret { float, i32 } %r
}

; run: @canonicalize(-0.0) -> {-0.0}
define float @canonicalize(float %x) {
  %r = call float @llvm.canonicalize.f32(float %x)
  ret float %r
}
