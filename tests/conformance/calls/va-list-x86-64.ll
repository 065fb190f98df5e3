; The System V ABI for AMD64, "Variable Argument Lists": front ends read a `va_list` themselves.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; run: @pass() -> {2}
define i32 @pass() {
  %r = call i32 (...) @second(i32 1, i32 2)
  ret i32 %r
}

define i32 @second(...) {
  %list = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %list)
  %gp_offset = load i32, ptr %list
  %in_registers = icmp ule i32 %gp_offset, 32
  %field = select i1 %in_registers, i64 16, i64 8
  %skipped = select i1 %in_registers, i32 %gp_offset, i32 0
  %area_at = getelementptr i8, ptr %list, i64 %field
  %area = load ptr, ptr %area_at
  %first = getelementptr i8, ptr %area, i32 %skipped
  %second = getelementptr i8, ptr %first, i64 8
  %r = load i32, ptr %second
  ret i32 %r
}
