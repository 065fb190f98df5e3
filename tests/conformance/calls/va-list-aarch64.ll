; The Procedure Call Standard for the Arm 64-bit Architecture, "Variable argument lists".

target datalayout = "e-m:e-i64:64-i128:128-n32:64-S128"
target triple = "aarch64-unknown-linux-gnu"

; run: @pass() -> {1}
define i32 @pass() {
  %r = call i32 (...) @first(i32 1)
  ret i32 %r
}

define i32 @first(...) {
  %list = alloca { ptr, ptr, ptr, i32, i32 }
  call void @llvm.va_start.p0(ptr %list)
  %gr_offs_at = getelementptr i8, ptr %list, i64 24
  %gr_offs = load i32, ptr %gr_offs_at
  %in_registers = icmp slt i32 %gr_offs, 0
  %field = select i1 %in_registers, i64 8, i64 0
  %skipped = select i1 %in_registers, i32 %gr_offs, i32 0
  %area_at = getelementptr i8, ptr %list, i64 %field
  %area = load ptr, ptr %area_at
  %first = getelementptr i8, ptr %area, i32 %skipped
  %r = load i32, ptr %first
  ret i32 %r
}
