; The rules that a dialect may set for arithmetic.

; run: @add(127, 1) [signed_overflow=ub] -> {ub}
; run: @add(127, 1) [signed_overflow=wrap] -> {-128}
; run: @add(127, 1) [signed_overflow=zero] -> {0}
; run: @add(127, 1) [signed_overflow=trap] -> {trap}
; run: @add(126, 1) [signed_overflow=trap] -> {127}
; run: @add(poison, 1) [signed_overflow=wrap] -> {poison}
; check: @add => @add [c, target=llvm] -> proved
; check: @add => @add [target=c] -> fails
define i8 @add(i8 %a, i8 %b) {
  %r = add nsw i8 %a, %b
  ret i8 %r
}

; run: @sdiv(7, 0) [division_by_zero=poison] -> {poison}
; run: @sdiv(7, 0) [aarch64] -> {0}
; run: @sdiv(7, 0) [x86-64] -> {trap}
; run: @sdiv(7, poison) [aarch64] -> {poison}
; run: @sdiv(7, poison) [x86-64] -> {ub}
; run: @sdiv(-2147483648, -1) [division_overflow=poison] -> {poison}
; run: @sdiv(-2147483648, -1) [java] -> {-2147483648}
; run: @sdiv(-2147483648, -1) [x86-64] -> {trap}
define i32 @sdiv(i32 %a, i32 %b) {
  %r = sdiv i32 %a, %b
  ret i32 %r
}

; run: @srem(7, 0) [aarch64] -> {7}
; run: @srem(-2147483648, -1) [java] -> {0}
define i32 @srem(i32 %a, i32 %b) {
  %r = srem i32 %a, %b
  ret i32 %r
}

; A narrow shift is masked as one of 32 bits is.
; run: @shl(1, 16) [c] -> {ub}
; run: @shl(1, 16) [oversized_shift=mask] -> {0}
; run: @shl(1, 33) [oversized_shift=mask] -> {2}
; run: @shl(1, 33) [oversized_shift=low_byte] -> {0}
; run: @shl(1, 257) [oversized_shift=low_byte] -> {2}
define i16 @shl(i16 %a, i16 %b) {
  %r = shl i16 %a, %b
  ret i16 %r
}

; run: @ashr(-8, 65) [java] -> {-4}
; run: @ashr(-8, 65) [armv7-a] -> {-1}
define i64 @ashr(i64 %a, i64 %b) {
  %r = ashr i64 %a, %b
  ret i64 %r
}

; run: @to_int(1e20) [c] -> {ub}
; run: @to_int(1e20) [java] -> {2147483647}
; run: @to_int(nan) [java] -> {0}
; run: @to_int(1e20) [x86-64] -> {-2147483648}
; run: @to_int(1e20) [float_to_int_overflow=trap] -> {trap}
define i32 @to_int(double %x) {
  %r = fptosi double %x to i32
  ret i32 %r
}

; An operation on poison gives poison, whatever value lies under it.
; run: @add_to_poison(127, 0) [signed_overflow=ub] -> {poison}
; run: @add_to_poison(127, 1) [signed_overflow=ub] -> {poison}
; run: @add_to_poison(0, 0) [signed_overflow=ub] -> {127}
; check: @add => @add_swapped [signed_overflow=ub] -> proved
; check: @add => @add_swapped [signed_overflow=trap] -> proved
; check: @add => @first [signed_overflow=ub] -> fails
; check: @add => @add_or_trap [signed_overflow=trap, no-undef-inputs, no-poison-inputs] -> proved
define i8 @add_to_poison(i8 %a, i8 %b) {
  %x = or disjoint i8 %a, 126
  %y = or disjoint i8 %b, 1
  %r = add nsw i8 %x, %y
  ret i8 %r
}

define i8 @add_swapped(i8 %a, i8 %b) {
  %r = add nsw i8 %b, %a
  ret i8 %r
}

define i8 @first(i8 %a, i8 %b) {
  ret i8 %a
}

define i8 @add_or_trap(i8 %a, i8 %b) {
  %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %a, i8 %b)
  %overflows = extractvalue { i8, i1 } %pair, 1
  br i1 %overflows, label %trap, label %done
trap:
  call void @llvm.trap()
  unreachable
done:
  %r = add i8 %a, %b
  ret i8 %r
}

; run: @shl(poison, 16) [oversized_shift=ub] -> {poison}
; run: @shift_by_poison(16) [oversized_shift=ub] -> {poison}
define i16 @shift_by_poison(i16 %b) {
  %amount = or disjoint i16 %b, 16
  %r = shl i16 poison, %amount
  ret i16 %r
}

; An operation that may trap looks at undef once: if it goes on, the divisor was not zero.
; run: @divide_by_bit(undef) [division_by_zero=trap] -> {trap, 6}
define i8 @divide_by_bit(i1 %bit) {
  %b = zext i1 %bit to i8
  %r = udiv i8 6, %b
  ret i8 %r
}

; run: @exact(7, 0) [division_by_zero=zero] -> {0}
; run: @exact(7, 2) [division_by_zero=zero] -> {poison}
; run: @exact(6, 2) [division_by_zero=zero] -> {3}
define i8 @exact(i8 %a, i8 %b) {
  %r = udiv exact i8 %a, %b
  ret i8 %r
}

; run: @sdiv(poison, poison) [division_by_zero=poison] -> {ub}
