; LangRef, "'call' Instruction", "Calling Conventions" and "Variable Argument Handling Intrinsics".

; run: @factorial(10) -> {3628800}
define i32 @factorial(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %step
base:
  ret i32 1
step:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %r = mul i32 %n, %rest
  ret i32 %r
}

; run: @indirect(@factorial) -> {6}
; run: @indirect(null) -> {ub}
; run: @indirect(poison) -> {ub}
; run: @indirect(@fast) -> {ub}
define i32 @indirect(ptr %f) {
  %r = call i32 %f(i32 3)
  ret i32 %r
}

define fastcc i32 @fast(i32 %x) {
  ret i32 %x
}

; A callee is executed, so inlining is a refinement.
; check: @outer => @inlined -> proved
; check: @outer => @factorial -> fails
define i32 @outer(i32 %x) {
  %y = call fastcc i32 @fast(i32 %x)
  %r = add i32 %y, 1
  ret i32 %r
}

define i32 @inlined(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

; More arguments than there are registers for.
; run: @ten(1, 2, 3, 4, 5, 6, 7, 8, 9, 20) -> {12}
define i8 @ten(i8 %a, i8 %b, i8 %c, i8 %d, i8 %e, i8 %f, i8 %g, i8 %h, i8 %i, i8 %j) {
  %difference = sub i8 %j, %i
  %r = add i8 %difference, %a
  ret i8 %r
}

; run: @pass_two() -> {38}
define i32 @pass_two() {
  %r = call i32 (i32, ...) @difference(i32 0, i32 40, i32 2)
  ret i32 %r
}

define i32 @difference(i32 %unused, ...) {
  %list = alloca [32 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  %r = sub i32 %a, %b
  ret i32 %r
}

; A callee that is marked `tail` does not access its caller's stack, which is whole again afterwards.
; run: @tail_reads_stack() -> {ub}
; run: @tail_leaves_stack() -> {1}
define i8 @tail_reads_stack() {
  %p = alloca i8
  store i8 1, ptr %p
  %r = tail call i8 @read(ptr %p)
  ret i8 %r
}

define i8 @tail_leaves_stack() {
  %p = alloca i8
  store i8 1, ptr %p
  %x = tail call i32 @factorial(i32 0)
  %r = call i8 @read(ptr %p)
  ret i8 %r
}

define i8 @read(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; A function keeps its type and its convention, unless it is internal.
; check: @inlined => @read -> fails
; check: @fast => @identity -> fails
; check: @internal => @fast -> proved
define i32 @identity(i32 %x) {
  ret i32 %x
}

define internal i32 @internal(i32 %x) {
  ret i32 %x
}
