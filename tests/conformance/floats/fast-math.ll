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

; run: @divide_nsz(0.0) -> {inf, -inf}
define float @divide_nsz(float %x) {
  %r = fdiv nsz float 1.0, %x
  ret float %r
}

; run: @compare_both_nnan(nan) -> {poison}
define i1 @compare_both_nnan(float %x) {
  %r = fcmp nnan olt float %x, %x
  ret i1 %r
}

; run: @ninf_twice(inf) -> {poison}
define float @ninf_twice(float %x) {
  %y = fadd ninf float %x, 1.0
  %r = fdiv ninf float 1.0, %y
  ret float %r
}

; A subnormal result may be flushed, and need not be.
; run: @flushed_output(0x3810000000000000) -> {0x3800000000000000, 0.0}
; run: @flushed_output(2) -> {1}
; check: @flushed_output => @zero -> fails
; check: @flushed_output => @halve -> proved
define float @flushed_output(float %x) "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul float %x, 0.5
  ret float %r
}

define float @zero(float %x) {
  ret float 0.0
}

define float @halve(float %x) {
  %r = fmul float %x, 0.5
  ret float %r
}

; `reassoc` permits a rewrite and has no set of results, so a difference is not refuted.
; check: @left_reassoc => @right -> inconclusive
define float @left_reassoc(float %a, float %b, float %c) {
  %ab = fadd reassoc float %a, %b
  %r = fadd reassoc float %ab, %c
  ret float %r
}

; A rewrite may meet an infinity that the source did not, but only `nnan` or `ninf` makes poison of that.
; check: @sum_reassoc => @poison -> fails
; check: @sum_reassoc_ninf => @poison -> inconclusive
define float @sum_reassoc(float noundef %x) {
  %r = fadd reassoc float %x, 1.0
  ret float %r
}

define float @sum_reassoc_ninf(float noundef %x) {
  %r = fadd reassoc ninf float %x, 1.0
  ret float %r
}

define float @poison(float noundef %x) {
  ret float poison
}

; The flag excuses nothing in the target.
; check: @sum => @sum_reassoc_wrong -> fails
define float @sum(float noundef %x) {
  %r = fadd float %x, 1.0
  ret float %r
}

define float @sum_reassoc_wrong(float noundef %x) {
  %r = fadd reassoc float %x, 2.0
  ret float %r
}

; check: @store_left => @store_right -> inconclusive
define void @store_left(ptr %p, float %a) {
  %r = call float @left_reassoc(float %a, float 1.0e9, float -1.0e9)
  store float %r, ptr %p
  ret void
}

define void @store_right(ptr %p, float %a) {
  %r = fadd reassoc float %a, 0.0
  store float %r, ptr %p
  ret void
}

; check: @one_flagged => @both_flagged -> inconclusive
define [2 x float] @one_flagged(float noundef %x) {
  %a = call float @left_reassoc(float %x, float 1.0e9, float -1.0e9)
  %b = fadd float %x, 1.0
  %first = insertvalue [2 x float] poison, float %a, 0
  %r = insertvalue [2 x float] %first, float %b, 1
  ret [2 x float] %r
}

define [2 x float] @both_flagged(float noundef %x) {
  %b = fadd reassoc float %x, 1.0
  %first = insertvalue [2 x float] poison, float %x, 0
  %r = insertvalue [2 x float] %first, float %b, 1
  ret [2 x float] %r
}
