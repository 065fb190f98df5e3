; LangRef, "'add' Instruction", "'sub' Instruction" and "'mul' Instruction".

; run: @add(100, 100) -> {-56}
; run: @add(-1, 1) -> {0}
; run: @add(poison, 0) -> {poison}
; run: @add(0, poison) -> {poison}
define i8 @add(i8 %a, i8 %b) {
  %r = add i8 %a, %b
  ret i8 %r
}

; run: @add_nsw(126, 1) -> {127}
; run: @add_nsw(127, 1) -> {poison}
; run: @add_nsw(-128, -1) -> {poison}
; run: @add_nsw(-1, 1) -> {0}
; check: @add_nsw => @add -> proved
; check: @add => @add_nsw -> fails
define i8 @add_nsw(i8 %a, i8 %b) {
  %r = add nsw i8 %a, %b
  ret i8 %r
}

; run: @add_nuw(127, 128) -> {255}
; run: @add_nuw(255, 1) -> {poison}
; check: @add_nuw => @add_nsw -> fails
define i8 @add_nuw(i8 %a, i8 %b) {
  %r = add nuw i8 %a, %b
  ret i8 %r
}

; run: @sub(0, 1) -> {-1}
; run: @sub(-128, 1) -> {127}
define i8 @sub(i8 %a, i8 %b) {
  %r = sub i8 %a, %b
  ret i8 %r
}

; run: @sub_nsw(-1, -128) -> {127}
; run: @sub_nsw(0, -128) -> {poison}
; run: @sub_nsw(-128, 1) -> {poison}
define i8 @sub_nsw(i8 %a, i8 %b) {
  %r = sub nsw i8 %a, %b
  ret i8 %r
}

; run: @sub_nuw(5, 5) -> {0}
; run: @sub_nuw(128, 1) -> {127}
; run: @sub_nuw(4, 5) -> {poison}
define i8 @sub_nuw(i8 %a, i8 %b) {
  %r = sub nuw i8 %a, %b
  ret i8 %r
}

; run: @mul(16, 17) -> {16}
; run: @mul(-3, 5) -> {-15}
; run: @mul(poison, 0) -> {poison}
define i8 @mul(i8 %a, i8 %b) {
  %r = mul i8 %a, %b
  ret i8 %r
}

; run: @mul_nsw(-16, 8) -> {-128}
; run: @mul_nsw(16, 8) -> {poison}
; run: @mul_nsw(-128, -1) -> {poison}
; run: @mul_nsw(64, 4) -> {poison}
define i8 @mul_nsw(i8 %a, i8 %b) {
  %r = mul nsw i8 %a, %b
  ret i8 %r
}

; run: @mul_nuw(15, 17) -> {255}
; run: @mul_nuw(16, 16) -> {poison}
; run: @mul_nuw(255, 255) -> {poison}
define i8 @mul_nuw(i8 %a, i8 %b) {
  %r = mul nuw i8 %a, %b
  ret i8 %r
}

; As a signed number, `true` is -1.
; run: @mul_bits(true, true) -> {poison}
; run: @mul_bits(true, false) -> {false}
define i1 @mul_bits(i1 %a, i1 %b) {
  %r = mul nsw i1 %a, %b
  ret i1 %r
}

; run: @add_odd(0xffffffff, 1) -> {-4294967296}
define i33 @add_odd(i33 %a, i33 %b) {
  %r = add i33 %a, %b
  ret i33 %r
}

; run: @mul_wide(0xffffffffffffffff, 0xffffffffffffffff) -> {0xfffffffffffffffe0000000000000001}
; run: @mul_wide(0x10000000000000000, 0x10000000000000000) -> {poison}
define i128 @mul_wide(i128 %a, i128 %b) {
  %r = mul nuw i128 %a, %b
  ret i128 %r
}

; The carry crosses every word.
; run: @carry_through(-1) -> {1}
; run: @carry_through(-2) -> {0}
define i32 @carry_through(i32 %x) {
  %ones = sext i32 %x to i1000
  %wide = zext i1000 %ones to i1024
  %sum = add i1024 %wide, 1
  %top = lshr i1024 %sum, 1000
  %r = trunc i1024 %top to i32
  ret i32 %r
}

; check: @increment_is_greater => @true -> proved
; check: @wrapping_increment_is_greater => @true -> fails
define i1 @increment_is_greater(i64 %x) {
  %y = add nsw i64 %x, 1
  %r = icmp sgt i64 %y, %x
  ret i1 %r
}

define i1 @wrapping_increment_is_greater(i64 %x) {
  %y = add i64 %x, 1
  %r = icmp sgt i64 %y, %x
  ret i1 %r
}

define i1 @true(i64 %x) {
  ret i1 true
}
