; LangRef, "Pointer Capture".

@word = global i32 7
@other = global i32 8
@slot = global ptr null

; run: @read_result(@returns_uncaptured) -> {ub}
; run: @read_result(@returns_captured) -> {7}
; run: @read_result(@returns_another) -> {8}
; run: @read_result(@returns_address) -> {ub}
; run: @ignore_result(@returns_uncaptured) -> {ub}
; run: @ignore_result(@returns_address) -> {void}
; run: @ignore_result(@returns_poison) -> {void}
define i32 @read_result(ptr %callee) {
  %p = call ptr %callee(ptr @word)
  %r = load i32, ptr %p
  ret i32 %r
}

define void @ignore_result(ptr %callee) {
  %p = call ptr %callee(ptr @word)
  ret void
}

define ptr @returns_uncaptured(ptr captures(none) %p) {
  ret ptr %p
}

define ptr @returns_captured(ptr captures(ret: address, provenance) %p) {
  ret ptr %p
}

define ptr @returns_address(ptr captures(ret: address) %p) {
  ret ptr %p
}

define ptr @returns_another(ptr captures(none) %p) {
  ret ptr @other
}

define ptr @returns_poison(ptr captures(none) %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 5
  ret ptr %r
}

; What is kept allows only the accesses that the claim names.
; run: @read_kept() -> {7}
; run: @write_kept() -> {ub}
define void @keep_for_reading(ptr captures(address, read_provenance) %p) {
  store ptr %p, ptr @slot
  ret void
}

define i32 @read_kept() {
  call void @keep_for_reading(ptr @word)
  %p = load ptr, ptr @slot
  %r = load i32, ptr %p
  ret i32 %r
}

define void @write_kept() {
  call void @keep_for_reading(ptr @word)
  %p = load ptr, ptr @slot
  store i32 1, ptr %p
  ret void
}

; check: @keep => @keep_for_reading -> fails
; check: @keep_for_reading => @keep -> proved
; check: @keep_uncaptured => @nothing -> proved
; check: @keep_for_reading => @nothing -> fails
define void @keep(ptr %p) {
  store ptr %p, ptr @slot
  ret void
}

define void @keep_uncaptured(ptr captures(none) %p) {
  store ptr %p, ptr @slot
  ret void
}

define void @nothing(ptr %p) {
  ret void
}

; To compare two pointers captures their addresses only if the behaviour depends on it.
; check: @is_word_uncaptured => @false -> inconclusive
; check: @is_word => @is_word_uncaptured -> tested
; check: @is_next_uncaptured => @false -> fails
define i1 @is_word(ptr %p) {
  %r = icmp eq ptr %p, @word
  ret i1 %r
}

define i1 @is_word_uncaptured(ptr captures(none) %p) {
  %r = icmp eq ptr %p, @word
  ret i1 %r
}

define i1 @is_next_uncaptured(ptr captures(none) %p) {
  %next = getelementptr i8, ptr %p, i64 1
  %r = icmp ne ptr %p, %next
  ret i1 %r
}

define i1 @false(ptr %p) {
  ret i1 false
}

; LangRef, "Parameter Attributes": a `noalias` result is a new allocation, or null.
declare noalias ptr @malloc(i64)

; check: @allocate => @allocate_noalias -> proved
; check: @poison => @poison_noalias -> proved
; check: @same => @same_noalias -> tested
; check: @same => @same_nonnull -> fails
define ptr @allocate(ptr %p) {
  %r = call ptr @malloc(i64 1)
  ret ptr %r
}

define noalias ptr @allocate_noalias(ptr %p) {
  %r = call ptr @malloc(i64 1)
  ret ptr %r
}

define ptr @poison(ptr %p) {
  ret ptr poison
}

define noalias ptr @poison_noalias(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 poison
  ret ptr %r
}

define ptr @same(ptr %p) {
  ret ptr %p
}

define noalias ptr @same_noalias(ptr %p) {
  ret ptr %p
}

define nonnull ptr @same_nonnull(ptr %p) {
  ret ptr %p
}

define internal ptr @returns_to_read(ptr captures(ret: address, read_provenance) %p) {
  ret ptr %p
}

define internal ptr @returns_what_it_got_to_read(ptr captures(ret: address, provenance) %p) {
  %q = call ptr @returns_to_read(ptr %p)
  ret ptr %q
}

; run: @uses_returned(false) -> {5}
; run: @uses_returned(true) -> {ub}
define i8 @uses_returned(i1 %writes) {
  %p = alloca i8
  store i8 5, ptr %p
  %q = call ptr @returns_what_it_got_to_read(ptr %p)
  br i1 %writes, label %write, label %read
write:
  store i8 6, ptr %q
  br label %read
read:
  %r = load i8, ptr %q
  ret i8 %r
}
