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
