; LangRef, "Binary Operations" on floats, "'fneg' Instruction" and "Behavior of Floating-Point NaN values".

; A tie rounds to even.
; run: @fadd(1.5, 2.25) -> {3.75}
; run: @fadd(16777216, 1) -> {16777216}
; run: @fadd(16777218, 1) -> {16777220}
; run: @fadd(-0.0, 0.0) -> {0.0}
; run: @fadd(-0.0, -0.0) -> {-0.0}
; run: @fadd(3e38, 3e38) -> {inf}
; run: @fadd(poison, 1) -> {poison}
;
; A NaN result has either sign. Its payload is empty or an operand's, which may stay signalling.
; run: @fadd(inf, -inf) -> {nan, -nan}
; run: @fadd(0x7FFC000000000000, 1) -> {nan, -nan, 0x7FFC000000000000, 0xFFFC000000000000}
; run: @fadd(0x7FF4000000000000, 1) -> {nan, -nan, 0x7FFC000000000000, 0xFFFC000000000000, 0x7FF4000000000000, 0xFFF4000000000000}
define float @fadd(float %a, float %b) {
  %r = fadd float %a, %b
  ret float %r
}

; run: @fsub(0.3, 0.1) -> {0.19999999999999998}
; run: @fsub(1, 1) -> {0.0}
define double @fsub(double %a, double %b) {
  %r = fsub double %a, %b
  ret double %r
}

; run: @fmul(-2, 0) -> {-0.0}
; run: @fmul(0x0010000000000000, 0.5) -> {0x0008000000000000}
; run: @fmul(inf, 0) -> {nan, -nan}
define double @fmul(double %a, double %b) {
  %r = fmul double %a, %b
  ret double %r
}

; run: @fdiv(1, 3) -> {0x3FD5555560000000}
; run: @fdiv(1, -0.0) -> {-inf}
; run: @fdiv(0, 0) -> {nan, -nan}
define float @fdiv(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}

; run: @frem(-5.5, 2) -> {-1.5}
; run: @frem(-4, 2) -> {-0.0}
; run: @frem(3, inf) -> {3}
; run: @frem(3, 0) -> {nan, -nan}
define double @frem(double %a, double %b) {
  %r = frem double %a, %b
  ret double %r
}

; `fneg` changes the sign bit and nothing else.
; run: @fneg(0) -> {-0.0}
; run: @fneg(0x7FF4000000000000) -> {0xFFF4000000000000}
; check: @subtract_from_zero => @fneg -> refines
; check: @fneg => @subtract_from_zero -> fails
define float @fneg(float %x) {
  %r = fneg float %x
  ret float %r
}

define float @subtract_from_zero(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}

; check: @add_minus_zero => @identity -> refines
; check: @add_zero => @identity -> fails
define float @add_minus_zero(float %x) {
  %r = fadd float %x, -0.0
  ret float %r
}

define float @add_zero(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

define float @identity(float %x) {
  ret float %x
}

; run: @half(2048, 1) -> {2048}
; run: @half(65504, 16) -> {inf}
define half @half(half %a, half %b) {
  %r = fadd half %a, %b
  ret half %r
}

; run: @bfloat(258, 1) -> {260}
define bfloat @bfloat(bfloat %a, bfloat %b) {
  %r = fadd bfloat %a, %b
  ret bfloat %r
}

; run: @quad(1, 3) -> {0xL55555555555555553FFD555555555555}
define fp128 @quad(fp128 %a, fp128 %b) {
  %r = fdiv fp128 %a, %b
  ret fp128 %r
}
