; LangRef, "Data Layout" and "Vector Type".

target datalayout = "E-p:32:32"

; run: @first_byte(0x01020304) -> {1}
define i8 @first_byte(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; run: @pack(<i4 1, i4 2, i4 3, i4 5>) -> {0x1235}
define i16 @pack(<4 x i4> %v) {
  %r = bitcast <4 x i4> %v to i16
  ret i16 %r
}

; run: @pointer_size() -> {4}
define i32 @pointer_size() {
  %end = getelementptr ptr, ptr null, i32 1
  %r = ptrtoint ptr %end to i32
  ret i32 %r
}

; run: @store_nibbles(<i4 1, i4 2>) -> {0x12}
; run: @load_nibbles(0x12) -> {<i4 1, i4 2>}
define i8 @store_nibbles(<2 x i4> %v) {
  %p = alloca i8
  store <2 x i4> %v, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

define <2 x i4> @load_nibbles(i8 %x) {
  %p = alloca i8
  store i8 %x, ptr %p
  %r = load <2 x i4>, ptr %p
  ret <2 x i4> %r
}

; The padding may lie at either end, so what depends on it is neither proved nor refuted.
; check: @store_nibble => @store_high -> inconclusive
; check: @store_nibble => @store_low -> tested
define void @store_nibble(ptr %p) {
  store i4 1, ptr %p
  ret void
}

define void @store_high(ptr %p) {
  store i8 16, ptr %p
  ret void
}

define void @store_low(ptr %p) {
  store i8 1, ptr %p
  ret void
}
