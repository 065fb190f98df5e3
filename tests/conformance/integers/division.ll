; LangRef, "'udiv' Instruction", "'sdiv' Instruction", "'urem' Instruction" and "'srem' Instruction".

; run: @udiv(255, 2) -> {127}
; run: @udiv(128, 255) -> {0}
; run: @udiv(1, 0) -> {ub}
; run: @udiv(poison, 1) -> {poison}
; run: @udiv(poison, 0) -> {ub}
; run: @udiv(1, poison) -> {ub}
define i8 @udiv(i8 %a, i8 %b) {
  %r = udiv i8 %a, %b
  ret i8 %r
}

; run: @sdiv(-7, 2) -> {-3}
; run: @sdiv(7, -2) -> {-3}
; run: @sdiv(-127, -1) -> {127}
; run: @sdiv(-128, 1) -> {-128}
; run: @sdiv(-128, -1) -> {ub}
; run: @sdiv(0, 0) -> {ub}
; run: @sdiv(poison, 2) -> {poison}
; run: @sdiv(poison, -1) -> {ub}
define i8 @sdiv(i8 %a, i8 %b) {
  %r = sdiv i8 %a, %b
  ret i8 %r
}

; run: @udiv_exact(254, 2) -> {127}
; run: @udiv_exact(255, 2) -> {poison}
; run: @udiv_exact(255, 3) -> {85}
define i8 @udiv_exact(i8 %a, i8 %b) {
  %r = udiv exact i8 %a, %b
  ret i8 %r
}

; run: @sdiv_exact(-6, 3) -> {-2}
; run: @sdiv_exact(-1, 3) -> {poison}
; run: @sdiv_exact(1, 0) -> {ub}
define i8 @sdiv_exact(i8 %a, i8 %b) {
  %r = sdiv exact i8 %a, %b
  ret i8 %r
}

; run: @urem(255, 7) -> {3}
; run: @urem(128, 255) -> {128}
; run: @urem(1, 0) -> {ub}
define i8 @urem(i8 %a, i8 %b) {
  %r = urem i8 %a, %b
  ret i8 %r
}

; The remainder has the sign of the dividend, and overflows where the quotient does.
; run: @srem(-7, 2) -> {-1}
; run: @srem(7, -2) -> {1}
; run: @srem(-128, -1) -> {ub}
; run: @srem(1, 0) -> {ub}
define i8 @srem(i8 %a, i8 %b) {
  %r = srem i8 %a, %b
  ret i8 %r
}

; run: @sdiv_wide(-0x10000000000000000000, 0x100000000) -> {-0x100000000000}
define i128 @sdiv_wide(i128 %a, i128 %b) {
  %r = sdiv i128 %a, %b
  ret i128 %r
}

; A division is UB even if nothing uses its result.
; run: @unused(0) -> {ub}
; check: @unused => @nothing -> proved
; check: @nothing => @unused -> fails
define void @unused(i32 %b) {
  %r = udiv i32 1, %b
  ret void
}

define void @nothing(i32 %b) {
  ret void
}

; check: @halve => @shift -> fails
; check: @halve_exactly => @shift -> proved
define i32 @halve(i32 %x) {
  %r = sdiv i32 %x, 2
  ret i32 %r
}

define i32 @halve_exactly(i32 %x) {
  %r = sdiv exact i32 %x, 2
  ret i32 %r
}

define i32 @shift(i32 %x) {
  %r = ashr i32 %x, 1
  ret i32 %r
}
