; LangRef, "Standard C/C++ Library Intrinsics" and "Floating-Point Test Intrinsics".
; No function is named as in libm, since the compiled code may call that.

; run: @llvm_sqrt(2) -> {1.4142135623730951}
; run: @llvm_sqrt(-0.0) -> {-0.0}
; run: @llvm_sqrt(-1) -> {nan, -nan}
define double @llvm_sqrt(double %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

; 4097 * 4097 is one more than a float.
; run: @llvm_fma(4097, 4097, -16785408) -> {1}
define float @llvm_fma(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

; run: @llvm_fmuladd(4097, 4097, -16785408) -> {0, 1}
; check: @llvm_fmuladd => @llvm_fma -> refines
; check: @llvm_fma => @llvm_fmuladd -> fails
define float @llvm_fmuladd(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

; run: @llvm_fabs(0xFFF4000000000000) -> {0x7FF4000000000000}
; run: @llvm_fabs(-0.0) -> {0.0}
define float @llvm_fabs(float %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

; run: @llvm_copysign(2, -0.0) -> {-2}
; run: @llvm_copysign(-2, nan) -> {2}
define float @llvm_copysign(float %a, float %b) {
  %r = call float @llvm.copysign.f32(float %a, float %b)
  ret float %r
}

; run: @llvm_floor(-1.5) -> {-2}
; run: @llvm_floor(0.5) -> {0}
define double @llvm_floor(double %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

; run: @llvm_ceil(-0.5) -> {-0.0}
; run: @llvm_ceil(1.25) -> {2}
define double @llvm_ceil(double %x) {
  %r = call double @llvm.ceil.f64(double %x)
  ret double %r
}

; run: @llvm_trunc(-1.75) -> {-1}
define double @llvm_trunc(double %x) {
  %r = call double @llvm.trunc.f64(double %x)
  ret double %r
}

; run: @llvm_round(2.5) -> {3}
; run: @llvm_round(-2.5) -> {-3}
; run: @llvm_round(0.49999999999999994) -> {0}
define double @llvm_round(double %x) {
  %r = call double @llvm.round.f64(double %x)
  ret double %r
}

; run: @llvm_roundeven(2.5) -> {2}
; run: @llvm_roundeven(3.5) -> {4}
define double @llvm_roundeven(double %x) {
  %r = call double @llvm.roundeven.f64(double %x)
  ret double %r
}

; run: @llvm_rint(-0.5) -> {-0.0}
define double @llvm_rint(double %x) {
  %r = call double @llvm.rint.f64(double %x)
  ret double %r
}

; run: @llvm_minnum(1, 2) -> {1}
; run: @llvm_minnum(nan, 2) -> {2}
; run: @llvm_minnum(nan, nan) -> {nan, -nan}
define float @llvm_minnum(float %a, float %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}

; run: @llvm_maxnum(1, 2) -> {2}
; run: @llvm_maxnum(1, nan) -> {1}
define float @llvm_maxnum(float %a, float %b) {
  %r = call float @llvm.maxnum.f32(float %a, float %b)
  ret float %r
}

; run: @llvm_minimum(0, -0.0) -> {-0.0}
; run: @llvm_minimum(1, nan) -> {nan, -nan}
define float @llvm_minimum(float %a, float %b) {
  %r = call float @llvm.minimum.f32(float %a, float %b)
  ret float %r
}

; run: @llvm_maximum(-0.0, 0) -> {0.0}
; run: @llvm_maximum(nan, 1) -> {nan, -nan}
define float @llvm_maximum(float %a, float %b) {
  %r = call float @llvm.maximum.f32(float %a, float %b)
  ret float %r
}

; run: @llvm_minimumnum(0, -0.0) -> {-0.0}
; run: @llvm_minimumnum(0x7FF4000000000000, 1) -> {1}
define float @llvm_minimumnum(float %a, float %b) {
  %r = call float @llvm.minimumnum.f32(float %a, float %b)
  ret float %r
}

; run: @llvm_maximumnum(-0.0, 0) -> {0.0}
; run: @llvm_maximumnum(1, nan) -> {1}
define float @llvm_maximumnum(float %a, float %b) {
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

; run: @llvm_ldexp(3, 4) -> {48}
; run: @llvm_ldexp(1, -149) -> {0x36A0000000000000}
; run: @llvm_ldexp(1, 128) -> {inf}
define float @llvm_ldexp(float %x, i32 %n) {
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 %n)
  ret float %r
}

; run: @llvm_frexp(48) -> {{ float 0.75, i32 6 }}
; run: @llvm_frexp(0) -> {{ float 0.0, i32 0 }}
define { float, i32 } @llvm_frexp(float %x) {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  ret { float, i32 } %r
}

; run: @llvm_canonicalize(-0.0) -> {-0.0}
define float @llvm_canonicalize(float %x) {
  %r = call float @llvm.canonicalize.f32(float %x)
  ret float %r
}

; A signalling NaN gives a NaN, unless it is taken as quiet.
; run: @minnum_is_nan(0x7FF4000000000000, 1) -> {true, false}
; run: @minnum_is_nan(1, 0x7FF4000000000000) -> {true, false}
; run: @minnum_is_nan(1, nan) -> {false}
; check: @minnum_of_quiet => @one -> proved
define i1 @minnum_is_nan(float %a, float %b) {
  %least = call float @llvm.minnum.f32(float %a, float %b)
  %r = fcmp uno float %least, 0.0
  ret i1 %r
}

define float @minnum_of_quiet(i1 noundef %c) {
  %x = select i1 %c, float 0x7FF8000000000000, float 2.0
  %r = call float @llvm.minnum.f32(float %x, float 1.0)
  ret float %r
}

define float @one(i1 noundef %c) {
  ret float 1.0
}

; run: @is_normal(1) -> {true}
; run: @is_normal(-1) -> {true}
; run: @is_normal(nan) -> {false}
; run: @is_normal(inf) -> {false}
; run: @is_normal(1e-40) -> {false}
; run: @is_normal(0) -> {false}
define i1 @is_normal(float %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 264)
  ret i1 %r
}

; run: @llvm_frexp(0x36A0000000000000) -> {{ float 0.5, i32 -148 }}
; run: @llvm_frexp(0x3808000000000000) -> {{ float 0.75, i32 -126 }}
; The exponent of an infinity or a NaN is unspecified.
; run: @exponent_is_odd(inf) -> {true, false}
; run: @exponent_is_odd(nan) -> {true, false}
define i1 @exponent_is_odd(float %x) {
  %pair = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %exponent = extractvalue { float, i32 } %pair, 1
  %r = trunc i32 %exponent to i1
  ret i1 %r
}

; The result is quiet.
; run: @llvm_canonicalize(0x7FF4000000000000) -> {nan, -nan, 0x7FFC000000000000, 0xFFFC000000000000}

; run: @llvm_lround(2.5) -> {3}
; run: @llvm_lround(-2.5) -> {-3}
define i64 @llvm_lround(double %x) {
  %r = call i64 @llvm.lround.i64.f64(double %x)
  ret i64 %r
}

; run: @llvm_lrint(2.5) -> {2}
define i64 @llvm_lrint(double %x) {
  %r = call i64 @llvm.lrint.i64.f64(double %x)
  ret i64 %r
}

; run: @fence(1.5) -> {1.5}
define float @fence(float %x) {
  %r = call float @llvm.arithmetic.fence.f32(float %x)
  ret float %r
}

; check: @false => @minnum_of_any_quiet -> proved
define i1 @minnum_of_any_quiet(float noundef %x) {
  %signals = call i1 @llvm.is.fpclass.f32(float %x, i32 1)
  %quiet = select i1 %signals, float 2.0, float %x
  %r = call i1 @minnum_is_nan(float %quiet, float 1.0)
  ret i1 %r
}

define i1 @false(float noundef %x) {
  ret i1 false
}
