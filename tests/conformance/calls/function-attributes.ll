; LangRef, "Function Attributes" and "Assume Operand Bundles".

@word = global i32 7, align 4

; run: @noreturn() -> {ub}
define void @noreturn() noreturn {
  ret void
}

; run: @willreturn() -> {ub}
define void @willreturn() willreturn {
entry:
  br label %loop
loop:
  br label %loop
}

; run: @reads_only() -> {ub}
; check: @writes => @reads_only -> fails
define void @reads_only() memory(read) {
  store i32 1, ptr @word
  ret void
}

define void @writes() {
  store i32 1, ptr @word
  ret void
}

; A function's own allocations are no effect.
; run: @scratch() -> {1}
define i32 @scratch() memory(none) {
  %p = alloca i32
  store i32 1, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

; run: @through_argument(@word) -> {void}
define void @through_argument(ptr %p) memory(argmem: write) {
  store i32 1, ptr %p
  ret void
}

; run: @around_argument(@word) -> {ub}
define void @around_argument(ptr %p) memory(argmem: write) {
  store i32 1, ptr @word
  ret void
}

; run: @assume_aligned(@word) -> {void}
; run: @assume_aligned(getelementptr (i8, ptr @word, i64 1)) -> {ub}
define void @assume_aligned(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 4) ]
  ret void
}

; run: @assume_nonnull(null) -> {ub}
; run: @assume_nonnull(@word) -> {void}
define void @assume_nonnull(ptr %p) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret void
}
