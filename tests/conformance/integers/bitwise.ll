; LangRef, "Bitwise Binary Operations".

; run: @shl(3, 7) -> {-128}
; run: @shl(0, 8) -> {poison}
; run: @shl(1, -1) -> {poison}
; run: @shl(0, poison) -> {poison}
define i8 @shl(i8 %a, i8 %b) {
  %r = shl i8 %a, %b
  ret i8 %r
}

; run: @shl_nuw(1, 7) -> {128}
; run: @shl_nuw(2, 7) -> {poison}
define i8 @shl_nuw(i8 %a, i8 %b) {
  %r = shl nuw i8 %a, %b
  ret i8 %r
}

; Each bit that is shifted out must agree with the sign of the result.
; run: @shl_nsw(-1, 7) -> {-128}
; run: @shl_nsw(1, 6) -> {64}
; run: @shl_nsw(1, 7) -> {poison}
; run: @shl_nsw(64, 2) -> {poison}
define i8 @shl_nsw(i8 %a, i8 %b) {
  %r = shl nsw i8 %a, %b
  ret i8 %r
}

; run: @lshr(-2, 1) -> {127}
; run: @lshr(-1, 8) -> {poison}
define i8 @lshr(i8 %a, i8 %b) {
  %r = lshr i8 %a, %b
  ret i8 %r
}

; run: @ashr(-128, 7) -> {-1}
; run: @ashr(-3, 1) -> {-2}
; run: @ashr(-1, 8) -> {poison}
define i8 @ashr(i8 %a, i8 %b) {
  %r = ashr i8 %a, %b
  ret i8 %r
}

; run: @lshr_exact(12, 2) -> {3}
; run: @lshr_exact(12, 3) -> {poison}
define i8 @lshr_exact(i8 %a, i8 %b) {
  %r = lshr exact i8 %a, %b
  ret i8 %r
}

; run: @ashr_exact(-8, 3) -> {-1}
; run: @ashr_exact(-7, 1) -> {poison}
define i8 @ashr_exact(i8 %a, i8 %b) {
  %r = ashr exact i8 %a, %b
  ret i8 %r
}

; run: @shl_odd(1, 4) -> {-16}
; run: @shl_odd(1, 5) -> {poison}
define i5 @shl_odd(i5 %a, i5 %b) {
  %r = shl i5 %a, %b
  ret i5 %r
}

; run: @ashr_wide(-0x10000000000000000, 65) -> {-1}
; run: @ashr_wide(1, 0x10000000000000000) -> {poison}
define i128 @ashr_wide(i128 %a, i128 %b) {
  %r = ashr i128 %a, %b
  ret i128 %r
}

; No operand masks poison.
; run: @and(12, 10) -> {8}
; run: @and(poison, 0) -> {poison}
define i8 @and(i8 %a, i8 %b) {
  %r = and i8 %a, %b
  ret i8 %r
}

; run: @or(12, 10) -> {14}
; run: @or(-1, poison) -> {poison}
define i8 @or(i8 %a, i8 %b) {
  %r = or i8 %a, %b
  ret i8 %r
}

; run: @xor(12, 10) -> {6}
define i8 @xor(i8 %a, i8 %b) {
  %r = xor i8 %a, %b
  ret i8 %r
}

; run: @or_disjoint(12, 3) -> {15}
; run: @or_disjoint(12, 10) -> {poison}
; check: @or_disjoint => @xor -> proved
; check: @or => @xor -> fails
define i8 @or_disjoint(i8 %a, i8 %b) {
  %r = or disjoint i8 %a, %b
  ret i8 %r
}

; run: @shl_both_flags(64, 2) -> {poison}
define i8 @shl_both_flags(i8 %a, i8 %b) {
  %r = shl nuw nsw i8 %a, %b
  ret i8 %r
}
