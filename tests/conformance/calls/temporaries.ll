; An unknown callee that is given other memory than in the source.

declare void @fill(ptr captures(none)) nounwind
declare void @use(ptr)

; LLVM lets a callee fill the destination in place of a temporary. That is right, and is not modelled.
; check: @through_a_temporary => @in_place -> inconclusive
; check: @through_a_temporary => @in_a_larger_temporary -> inconclusive
define void @through_a_temporary(ptr noalias writable dereferenceable(8) %result) {
  %temporary = alloca [8 x i8]
  call void @fill(ptr %temporary)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temporary, i64 8, i1 false)
  ret void
}

define void @in_place(ptr noalias writable dereferenceable(8) %result) {
  call void @fill(ptr %result)
  ret void
}

define void @in_a_larger_temporary(ptr noalias writable dereferenceable(8) %result) {
  %whole = alloca [16 x i8]
  %part = getelementptr i8, ptr %whole, i64 8
  call void @fill(ptr %part)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %part, i64 8, i1 false)
  ret void
}

; The callee may read what was stored.
; check: @through_a_written_temporary => @in_place -> fails
define void @through_a_written_temporary(ptr noalias writable dereferenceable(8) %result) {
  %temporary = alloca i64
  store i64 1, ptr %temporary
  call void @fill(ptr %temporary)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temporary, i64 8, i1 false)
  ret void
}

; check: @passes_the_first => @passes_the_second -> fails
; check: @passes_the_first => @passes_the_second [provenance=none] -> refines
define void @passes_the_first(ptr noundef %p, ptr noundef %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  call void @use(ptr %p)
  ret void
}

define void @passes_the_second(ptr noundef %p, ptr noundef %q) {
  call void @use(ptr %q)
  ret void
}

@nothing = constant ptr undef

; check: @passes_loaded_undef => @passes_undef -> refines
; check: @passes_cast_undef => @passes_undef -> refines
define void @passes_loaded_undef() {
  %p = load ptr, ptr @nothing
  call void @use(ptr %p)
  ret void
}

define void @passes_cast_undef() {
  %p = inttoptr i64 undef to ptr
  call void @use(ptr %p)
  ret void
}

define void @passes_undef() {
  call void @use(ptr undef)
  ret void
}
