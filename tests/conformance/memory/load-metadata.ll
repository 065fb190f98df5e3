; LangRef, "'load' Instruction" and "'range' Metadata".

@byte = global i8 0, align 2

; run: @range(1) -> {1}
; run: @range(2) -> {poison}
; run: @range(5) -> {5}
; run: @range(-1) -> {poison}
define i8 @range(i8 %x) {
  %p = alloca i8
  store i8 %x, ptr %p
  %r = load i8, ptr %p, !range !{i8 0, i8 2, i8 5, i8 6}
  ret i8 %r
}

; run: @range_noundef(-1) -> {-1}
; run: @range_noundef(2) -> {ub}
; run: @range_noundef(poison) -> {ub}
define i8 @range_noundef(i8 %x) {
  %p = alloca i8
  store i8 %x, ptr %p
  %r = load i8, ptr %p, !range !{i8 -1, i8 2}, !noundef !{}
  ret i8 %r
}

; run: @unwritten_noundef() -> {ub}
define i8 @unwritten_noundef() {
  %p = alloca i8
  %r = load i8, ptr %p, !noundef !{}
  ret i8 %r
}

; run: @nonnull(null) -> {poison}
; run: @nonnull(@byte) -> {false}
define i1 @nonnull(ptr %x) {
  %p = alloca ptr
  store ptr %x, ptr %p
  %q = load ptr, ptr %p, !nonnull !{}
  %r = icmp eq ptr %q, null
  ret i1 %r
}

; run: @align(@byte) -> {true}
; run: @align(getelementptr (i8, ptr @byte, i64 1)) -> {poison}
define i1 @align(ptr %x) {
  %p = alloca ptr
  store ptr %x, ptr %p
  %q = load ptr, ptr %p, !align !{i64 2}
  %r = icmp eq ptr %q, %x
  ret i1 %r
}

; run: @dereferenceable(@byte) -> {void}
; run: @dereferenceable(null) -> {ub}
define void @dereferenceable(ptr %x) {
  %p = alloca ptr
  store ptr %x, ptr %p
  %q = load ptr, ptr %p, !dereferenceable !{i64 1}
  ret void
}

; run: @or_null(null) -> {void}
; run: @or_null(@byte) -> {ub}
define void @or_null(ptr %x) {
  %p = alloca ptr
  store ptr %x, ptr %p
  %q = load ptr, ptr %p, !dereferenceable_or_null !{i64 2}
  ret void
}

; The mask holds both infinities.
; run: @nofpclass(1) -> {1}
; run: @nofpclass(inf) -> {poison}
define float @nofpclass(float %x) {
  %p = alloca float
  store float %x, ptr %p
  %r = load float, ptr %p, !nofpclass !{i32 516}
  ret float %r
}

; LangRef, "'invariant.group' Metadata". It is not modelled, so what it may explain is not refuted.
; check: @grouped => @zero -> inconclusive
define i8 @grouped() {
  %r = load i8, ptr @byte, !invariant.group !{}
  ret i8 %r
}

define i8 @zero() {
  ret i8 0
}
