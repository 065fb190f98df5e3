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

; run: @fill_undef() -> {0, 1}
define i8 @fill_undef() {
  %p = alloca i16
  call void @llvm.memset.p0.i64(ptr %p, i8 undef, i64 2, i1 false)
  %x = load i8, ptr %p
  %r = and i8 %x, 1
  ret i8 %r
}

; check: @fill_with => @store_twice -> proved
; check: @store_twice => @fill_with -> proved
define void @fill_with(ptr %p, i8 noundef %x) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %x, i64 2, i1 false)
  ret void
}

define void @store_twice(ptr %p, i8 noundef %x) {
  store i8 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %q
  ret void
}

; LangRef, "'llvm.load.relative' Intrinsic".
@table = constant [3 x i32] [i32 0, i32 8, i32 42], align 4

; run: @relative(4) -> {42}
define i32 @relative(i32 %offset) {
  %p = call ptr @llvm.load.relative.i32(ptr @table, i32 %offset)
  %r = load i32, ptr %p
  ret i32 %r
}

; LangRef, "'llvm.objectsize' Intrinsic": any bound on the bytes that are left.
; run: @at_least(1) -> {0, 1, 2, 3}
; run: @at_least(4) -> {0}
define i64 @at_least(i64 %offset) {
  %p = alloca i32
  %q = getelementptr i8, ptr %p, i64 %offset
  %r = call i64 @llvm.objectsize.i64.p0(ptr %q, i1 true, i1 true, i1 false)
  ret i64 %r
}

; check: @at_most => @eight -> proved
; check: @at_most => @seven -> fails
define i64 @at_most() {
  %p = getelementptr i8, ptr @table, i64 4
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  ret i64 %r
}

define i64 @eight() {
  ret i64 8
}

define i64 @seven() {
  ret i64 7
}

; check: @at_least_of_global => @eight -> proved
define i64 @at_least_of_global() {
  %p = getelementptr i8, ptr @table, i64 4
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 true, i1 false)
  ret i64 %r
}
