; LangRef, "'getelementptr' Instruction", "'llvm.ptrmask' Intrinsic" and "'llvm.memcpy' Intrinsic", where an
; index is narrower than a pointer or than an operand.

target datalayout = "e-p:32:32:32:16"

; Only the low bits of the address change.
; run: @step(0x1fffe, 3) -> {0x10001}
define i32 @step(i32 %base, i16 %i) {
  %p = inttoptr i32 %base to ptr
  %q = getelementptr i8, ptr %p, i16 %i
  %r = ptrtoint ptr %q to i32
  ret i32 %r
}

; The flags forbid a truncation of the index that changes its value.
; run: @nusw(-1) -> {7}
; run: @nusw(0x10001) -> {poison}
; run: @nusw(0x14000) -> {poison}
define i32 @nusw(i32 %i) {
  %p = getelementptr nusw i32, ptr inttoptr (i32 11 to ptr), i32 %i
  %r = ptrtoint ptr %p to i32
  ret i32 %r
}

; run: @nuw(1) -> {4}
; run: @nuw(0x10001) -> {poison}
; run: @nuw(0x14000) -> {poison}
define i32 @nuw(i32 %i) {
  %p = getelementptr nuw i32, ptr null, i32 %i
  %r = ptrtoint ptr %p to i32
  ret i32 %r
}

; A length is not truncated.
; run: @fill(1) -> {void}
; run: @fill(0x100000001) -> {ub}
define void @fill(i64 %length) {
  %p = alloca i8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %length, i1 false)
  ret void
}

; run: @field() -> {4}
define i32 @field() {
  %p = getelementptr nusw { i32, i32 }, ptr null, i16 0, i32 1
  %r = ptrtoint ptr %p to i32
  ret i32 %r
}

; run: @first_field() -> {0}
define i32 @first_field() {
  %p = getelementptr nusw { i32, i32 }, ptr null, i16 0, i32 0
  %r = ptrtoint ptr %p to i32
  ret i32 %r
}
