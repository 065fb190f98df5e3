; LangRef, "Fast-Math Flags", "Parameter Attributes": `nofpclass`, and "Function Attributes": `denormal-fp-math`.

; run: @nnan(1, 2) -> {3}
; run: @nnan(nan, 2) -> {poison}
; run: @nnan(inf, -inf) -> {poison}
; run: @nnan(inf, 1) -> {inf}
define float @nnan(float %a, float %b) {
  %r = fadd nnan float %a, %b
  ret float %r
}

; run: @ninf(1, inf) -> {poison}
; run: @ninf(1, 0) -> {poison}
; run: @ninf(1, 2) -> {0.5}
define float @ninf(float %a, float %b) {
  %r = fdiv ninf float %a, %b
  ret float %r
}

; run: @compare_nnan(nan) -> {poison}
define i1 @compare_nnan(float %x) {
  %r = fcmp nnan olt float %x, 1.0
  ret i1 %r
}

; run: @add_zero(-0.0) -> {0.0, -0.0}
; run: @add_zero(1) -> {1}
; check: @add_zero => @identity -> refines
; check: @identity => @add_zero -> fails
define float @add_zero(float %x) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}

define float @identity(float %x) {
  ret float %x
}

; run: @nofpclass(nan) -> {poison}
; run: @nofpclass(-0.0) -> {poison}
; run: @nofpclass(0.0) -> {0.0}
; check: @identity => @nofpclass -> fails
define float @nofpclass(float nofpclass(nan nzero) %x) {
  ret float %x
}

; Without `reassoc`, the order of a sum is fixed.
; check: @left => @right -> fails
define float @left(float %a, float %b, float %c) {
  %ab = fadd float %a, %b
  %r = fadd float %ab, %c
  ret float %r
}

define float @right(float %a, float %b, float %c) {
  %bc = fadd float %b, %c
  %r = fadd float %a, %bc
  ret float %r
}

; run: @flushed_input(1e-40) -> {true}
define i1 @flushed_input(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
