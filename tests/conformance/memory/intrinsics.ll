; LangRef, "'llvm.memcpy' Intrinsic", "'llvm.memmove' Intrinsic", "'llvm.memset.*' Intrinsics" and
; "'llvm.ptrmask' Intrinsic".

; The two ranges are equal or apart.
; run: @copy(2, 2) -> {0x02010201}
; run: @copy(0, 4) -> {0x04030201}
; run: @copy(1, 2) -> {ub}
; run: @copy(4, 1) -> {ub}
; run: @copy(100, 0) -> {0x04030201}
; run: @copy(poison, 0) -> {0x04030201}
; run: @copy(2, poison) -> {ub}
define i32 @copy(i64 %to, i64 %length) {
  %p = alloca i32
  store i32 u0x04030201, ptr %p
  %q = getelementptr i8, ptr %p, i64 %to
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 %length, i1 false)
  %r = load i32, ptr %p
  ret i32 %r
}

; run: @move(1, 3) -> {0x03020101}
; run: @move(2, 3) -> {ub}
define i32 @move(i64 %to, i64 %length) {
  %p = alloca i32
  store i32 u0x04030201, ptr %p
  %q = getelementptr i8, ptr %p, i64 %to
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 %length, i1 false)
  %r = load i32, ptr %p
  ret i32 %r
}

; run: @fill(0x7f, 3) -> {0x007f7f7f}
; run: @fill(poison, 1) -> {poison}
; run: @fill(poison, 0) -> {0}
; run: @fill(0, 5) -> {ub}
define i32 @fill(i8 %byte, i64 %length) {
  %p = alloca i32
  store i32 0, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 %length, i1 false)
  %r = load i32, ptr %p
  ret i32 %r
}

; A copy keeps the provenance of the pointers in it.
; run: @copy_pointer() -> {6}
define i8 @copy_pointer() {
  %x = alloca i8
  %from = alloca ptr
  %to = alloca ptr
  store i8 6, ptr %x
  store ptr %x, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  %p = load ptr, ptr %to
  %r = load i8, ptr %p
  ret i8 %r
}

; A copy keeps poison in its byte, and a wide load does not.
; check: @copy_by_load => @copy_bytes -> proved
; check: @copy_bytes => @copy_by_load -> fails
define void @copy_bytes(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 2, i1 false)
  ret void
}

define void @copy_by_load(ptr %to, ptr %from) {
  %x = load i16, ptr %from, align 1
  store i16 %x, ptr %to, align 1
  ret void
}

; run: @ptrmask(7) -> {3}
define i8 @ptrmask(i64 %offset) {
  %p = alloca [8 x i8], align 8
  store i8 3, ptr %p
  %q = getelementptr i8, ptr %p, i64 %offset
  %down = call ptr @llvm.ptrmask.p0.i64(ptr %q, i64 -8)
  %r = load i8, ptr %down
  ret i8 %r
}
