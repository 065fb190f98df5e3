; The functions of the C library that LLVM knows, by ISO C.

@format = constant [15 x i8] c"%d %5s %#x %c\0A\00"
@line = constant [4 x i8] c"hi\0A\00"
@hi = constant [3 x i8] c"hi\00"
@ho = constant [3 x i8] c"ho\00"
@unterminated = constant [2 x i8] c"hi"

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @putchar(i32)
declare void @exit(i32)
declare void @abort()
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)

; run: @print(-3) -> {"-3    hi 0xff A\n" 16}
define i32 @print(i32 %x) {
  %r = call i32 (ptr, ...) @printf(ptr @format, i32 %x, ptr @hi, i32 255, i32 65)
  ret i32 %r
}

; What counts is the bytes that are printed.
; check: @printf_line => @puts_hi -> refines
; check: @printf_line => @puts_ho -> fails
define void @printf_line() {
  call i32 (ptr, ...) @printf(ptr @line)
  ret void
}

define void @puts_hi() {
  call i32 @puts(ptr @hi)
  ret void
}

define void @puts_ho() {
  call i32 @puts(ptr @ho)
  ret void
}

; run: @leave(true) -> {"A" exit 3}
; run: @leave(false) -> {"A" trap}
define void @leave(i1 %c) {
  call i32 @putchar(i32 65)
  br i1 %c, label %exit, label %abort
exit:
  call void @exit(i32 3)
  unreachable
abort:
  call void @abort()
  unreachable
}

; run: @length(@hi) -> {2}
; run: @length(@unterminated) -> {ub}
define i64 @length(ptr %s) {
  %r = call i64 @strlen(ptr %s)
  ret i64 %r
}

; run: @is_less(1) -> {false}
; run: @is_less(2) -> {true}
define i1 @is_less(i64 %length) {
  %order = call i32 @memcmp(ptr @hi, ptr @ho, i64 %length)
  %r = icmp slt i32 %order, 0
  ret i1 %r
}

; An allocation may fail.
; run: @zeroed(7) -> {0, -1}
; run: @zeroed(8) -> {ub, -1}
define i8 @zeroed(i64 %i) {
  %p = call ptr @calloc(i64 2, i64 4)
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %none, label %some
none:
  ret i8 -1
some:
  %q = getelementptr i8, ptr %p, i64 %i
  %r = load i8, ptr %q
  call void @free(ptr %p)
  ret i8 %r
}

; run: @use_after_free() -> {ub}
define i8 @use_after_free() {
  %p = call ptr @malloc(i64 1)
  call void @free(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}

; It returns only if there was nothing to free.
; run: @free_twice() -> {ub, void}
define void @free_twice() {
  %p = call ptr @malloc(i64 1)
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}

; run: @release(null) -> {void}
; run: @release(@hi) -> {ub}
define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; check: @through_the_heap => @directly -> refines
define i32 @through_the_heap(i32 %x) {
  %p = call ptr @malloc(i64 4)
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %r
}

define i32 @directly(i32 %x) {
  ret i32 %x
}

; `fwrite` of nothing does nothing.
declare i64 @fwrite(ptr, i64, i64, ptr)

; check: @write_none => @zero -> proved
; check: @write_one => @zero -> inconclusive
define i64 @write_none(ptr noundef %stream) {
  %r = call i64 @fwrite(ptr @hi, i64 1, i64 0, ptr %stream)
  ret i64 %r
}

define i64 @write_one(ptr noundef %stream) {
  %r = call i64 @fwrite(ptr @hi, i64 1, i64 1, ptr %stream)
  ret i64 %r
}

define i64 @zero(ptr noundef %stream) {
  ret i64 0
}

; LLVM knows more of these than is modelled, so a change to their calls is not refuted.
declare double @cbrt(double)
declare float @cbrtf(float)
declare void @__memcpy_chk()
declare void @__unknown()

; check: @call_cbrt => @nothing -> inconclusive
; check: @call_cbrtf => @nothing -> inconclusive
; check: @call_checked => @nothing -> inconclusive
; check: @call_unknown => @nothing -> fails
; check: @call_cbrt => @call_cbrt_of_other -> inconclusive
; check: @cbrt_then_one => @cbrt_then_two -> fails
; check: @cbrt_then_one => @two -> inconclusive
define void @call_cbrt() {
  call double @cbrt(double 8.0)
  ret void
}

define void @call_cbrt_of_other() {
  call double @cbrt(double 1.0)
  ret void
}

define void @call_cbrtf() {
  call float @cbrtf(float 8.0)
  ret void
}

define void @call_checked() {
  call void @__memcpy_chk()
  ret void
}

define void @call_unknown() {
  call void @__unknown()
  ret void
}

define void @nothing() {
  ret void
}

define i8 @cbrt_then_one() {
  call double @cbrt(double 8.0)
  ret i8 1
}

define i8 @cbrt_then_two() {
  call double @cbrt(double 8.0)
  ret i8 2
}

define i8 @two() {
  ret i8 2
}

; A function with a library's name and another type is unknown.
declare void @abs(ptr)

; check: @call_other_abs => @nothing -> fails
define void @call_other_abs() {
  call void @abs(ptr null)
  ret void
}

; The status is part of the behaviour, and handlers may read memory at exit.
@word = global i32 0

; check: @exit_zero => @exit_one -> fails
; check: @store_and_exit => @exit_zero -> fails
; check: @store_noalias_and_exit => @exit_zero -> proved
define void @exit_zero(ptr %p) {
  call void @exit(i32 0)
  unreachable
}

define void @exit_one(ptr %p) {
  call void @exit(i32 1)
  unreachable
}

define void @store_and_exit(ptr readnone %p) {
  store i32 1, ptr @word
  call void @exit(i32 0)
  unreachable
}

define void @store_noalias_and_exit(ptr noalias %p) {
  store i32 1, ptr %p
  call void @exit(i32 0)
  unreachable
}

; A declaration may not deny a side effect.
declare void @_Exit(i32) memory(none)

; run: @exit_without_effect() -> {ub}
define void @exit_without_effect() {
  call void @_Exit(i32 0)
  unreachable
}

; LangRef, "Function Attributes": under `nobuiltin` a library function is unknown, and an intrinsic is itself.
; check: @length_nobuiltin => @length_folded -> fails
; run: @intrinsic_nobuiltin() -> {2}
define i64 @length_nobuiltin() {
  %r = call i64 @strlen(ptr @hi) nobuiltin
  ret i64 %r
}

define i64 @length_folded() {
  ret i64 2
}

define i8 @intrinsic_nobuiltin() {
  %r = call i8 @llvm.ctpop.i8(i8 3) nobuiltin
  ret i8 %r
}

; They do read their arguments.
declare i32 @atoi(ptr)

; check: @parse_one => @parse_two -> fails
define i32 @parse_one() {
  %p = alloca i16
  store i16 49, ptr %p
  %r = call i32 @atoi(ptr %p)
  ret i32 %r
}

define i32 @parse_two() {
  %p = alloca i16
  store i16 50, ptr %p
  %r = call i32 @atoi(ptr %p)
  ret i32 %r
}

; LLVM knows that `std::terminate` frees nothing, and says so on its declaration or at a call.
declare void @_ZSt9terminatev()

; check: @terminate => @terminate_without_freeing -> inconclusive
define void @terminate() {
  call void @_ZSt9terminatev()
  unreachable
}

define void @terminate_without_freeing() {
  call void @_ZSt9terminatev() nofree
  unreachable
}
