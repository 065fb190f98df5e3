; On Apple's AArch64, a `va_list` is one pointer to the next argument.

target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"
target triple = "aarch64-apple-darwin"

; run: @pass() -> {1}
define i32 @pass() {
  %r = call i32 (...) @first(i32 1)
  ret i32 %r
}

define i32 @first(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %area = load ptr, ptr %list
  %r = load i32, ptr %area
  ret i32 %r
}

; A copy of the list goes on from the same place. Each argument lies at its own alignment.
; run: @pass_mixed() -> {7}
define i32 @pass_mixed() {
  %r = call i32 (...) @sum(i32 1, <8 x i32> splat (i32 2), i32 4)
  ret i32 %r
}

define i32 @sum(...) {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %vector = va_arg ptr %copy, <8 x i32>
  %c = va_arg ptr %copy, i32
  %b = extractelement <8 x i32> %vector, i32 0
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}
