; LangRef, "'load' Instruction", "'store' Instruction" and "Vector Type": values that are not whole bytes.

; run: @round_trip(-3) -> {-3}
define i20 @round_trip(i20 %x) {
  %p = alloca i20
  store i20 %x, ptr %p
  %r = load i20, ptr %p
  ret i20 %r
}

; The result is undefined unless a store of the same type could have written the byte.
; run: @narrow_load(1) -> {1}
; run: @narrow_load(5) -> {0, 1, -2, -1}
; run: @narrow_load(-127) -> {0, 1, -2, -1}
define i2 @narrow_load(i8 %x) {
  %p = alloca i8
  store i8 %x, ptr %p
  %r = load i2, ptr %p
  ret i2 %r
}

; Elements are packed, the first in the lowest bits.
; run: @pack(<i4 1, i4 2, i4 3, i4 5>) -> {0x5321}
; run: @unpack(0x5321) -> {<i4 1, i4 2, i4 3, i4 5>}
define i16 @pack(<4 x i4> %v) {
  %p = alloca i16
  store <4 x i4> %v, ptr %p, align 1
  %r = load i16, ptr %p
  ret i16 %r
}

define <4 x i4> @unpack(i16 %x) {
  %p = alloca i16
  store i16 %x, ptr %p
  %r = load <4 x i4>, ptr %p, align 1
  ret <4 x i4> %r
}

; run: @three_bits(<i1 true, i1 false, i1 true>) -> {<i1 true, i1 false, i1 true>}
define <3 x i1> @three_bits(<3 x i1> %v) {
  %p = alloca <3 x i1>
  store <3 x i1> %v, ptr %p
  %r = load <3 x i1>, ptr %p
  ret <3 x i1> %r
}

; check: @load_bits => @load_word -> proved
define i16 @load_bits(ptr %p) {
  %v = load <16 x i1>, ptr %p, align 1
  %r = bitcast <16 x i1> %v to i16
  ret i16 %r
}

define i16 @load_word(ptr %p) {
  %r = load i16, ptr %p, align 1
  ret i16 %r
}

; run: @split(0x030201) -> {<i8 1, i8 2, i8 3>}
; run: @regroup(<i8 0x21, i8 0x43, i8 0x65>) -> {<i12 0x321, i12 0x654>}
define <3 x i8> @split(i24 %x) {
  %r = bitcast i24 %x to <3 x i8>
  ret <3 x i8> %r
}

define <2 x i12> @regroup(<3 x i8> %v) {
  %r = bitcast <3 x i8> %v to <2 x i12>
  ret <2 x i12> %r
}

; What a store leaves in the padding is unspecified, so to drop one that writes back what was loaded is not refuted.
; check: @write_back => @leave_alone -> inconclusive
; check: @write_back => @write_zero -> fails
; check: @write_back_bits => @leave_alone -> inconclusive
define void @write_back(ptr %p) {
  %v = load i4, ptr %p
  store i4 %v, ptr %p
  ret void
}

define void @write_back_bits(ptr %p) {
  %v = load <3 x i1>, ptr %p
  store <3 x i1> %v, ptr %p
  ret void
}

define void @leave_alone(ptr %p) {
  ret void
}

define void @write_zero(ptr %p) {
  store i4 0, ptr %p
  ret void
}
