; On Windows, a `va_list` is one pointer to the next argument.

target datalayout = "e-m:w-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-windows-msvc"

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
