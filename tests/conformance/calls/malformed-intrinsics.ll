; LangRef, "Intrinsic Functions": a call that lacks the intrinsic's signature has no meaning. The suffix `.x`
; takes a name past the verifier.

define void @nothing() {
  ret void
}

; check: @flag_missing => @nothing -> unsupported
define void @flag_missing() {
  call i8 @llvm.abs.i8.x(i8 1)
  ret void
}

; check: @abs_of_float => @nothing -> unsupported
define void @abs_of_float() {
  call float @llvm.abs.f32.x(float 1.0, i1 true)
  ret void
}

; check: @scmp_of_one => @nothing -> unsupported
define void @scmp_of_one() {
  call i8 @llvm.scmp.i8.x(i8 1)
  ret void
}

; check: @scmp_of_floats => @nothing -> unsupported
define void @scmp_of_floats() {
  call i8 @llvm.scmp.f32.x(float 1.0, float 1.0)
  ret void
}

; check: @bswap_of_byte => @nothing -> unsupported
define void @bswap_of_byte() {
  call i8 @llvm.bswap.i8.x(i8 1)
  ret void
}

; check: @bswap_of_float => @nothing -> unsupported
define void @bswap_of_float() {
  call float @llvm.bswap.f32.x(float 1.0)
  ret void
}

; check: @smax_of_one => @nothing -> unsupported
define void @smax_of_one() {
  call i8 @llvm.smax.i8.x(i8 1)
  ret void
}

; check: @smax_of_mixed => @nothing -> unsupported
define void @smax_of_mixed() {
  call i16 @llvm.smax.i16.x(i16 1, i8 1)
  ret void
}

; check: @fshl_of_two => @nothing -> unsupported
define void @fshl_of_two() {
  call i8 @llvm.fshl.i8.x(i8 1, i8 1)
  ret void
}

; check: @overflow_of_one => @nothing -> unsupported
define void @overflow_of_one() {
  call { i8, i1 } @llvm.sadd.with.overflow.i8.x(i8 1)
  ret void
}

; check: @ldexp_by_float => @nothing -> unsupported
define void @ldexp_by_float() {
  call float @llvm.ldexp.f32.x(float 1.0, float 1.0)
  ret void
}

; check: @fma_of_two => @nothing -> unsupported
define void @fma_of_two() {
  call float @llvm.fma.f32.x(float 1.0, float 1.0)
  ret void
}

; check: @minnum_of_one => @nothing -> unsupported
define void @minnum_of_one() {
  call float @llvm.minnum.f32.x(float 1.0)
  ret void
}

; check: @atan2_of_one => @nothing -> unsupported
define void @atan2_of_one() {
  call float @llvm.atan2.f32(float 1.0)
  ret void
}

; check: @frexp_to_double => @nothing -> unsupported
define void @frexp_to_double() {
  call { double, i32 } @llvm.frexp.f32.i32(float 1.0)
  ret void
}

; check: @ptrmask_of_one => @nothing -> unsupported
define void @ptrmask_of_one() {
  call ptr @llvm.ptrmask.p0(ptr null)
  ret void
}

; check: @reduce_to_wider => @nothing -> unsupported
define void @reduce_to_wider() {
  call i16 @llvm.experimental.vector.reduce.add.v2i8(<2 x i8> zeroinitializer)
  ret void
}

; check: @reverse_of_none => @nothing -> unsupported
define void @reverse_of_none() {
  call <2 x i8> @llvm.vector.reverse.v2i8()
  ret void
}

; check: @pavg_of_one => @nothing -> unsupported
define void @pavg_of_one() {
  call <8 x i16> @llvm.x86.sse2.pavg.w(<8 x i16> zeroinitializer)
  ret void
}

; check: @psign_by_floats => @nothing -> unsupported
define void @psign_by_floats() {
  call <4 x i32> @llvm.x86.ssse3.psign.d.128(<4 x i32> zeroinitializer, <4 x float> zeroinitializer)
  ret void
}

; check: @start_of_one => @nothing -> unsupported
define void @start_of_one() {
  call ptr @llvm.invariant.start.p0(i64 1)
  ret void
}

; check: @end_of_one => @nothing -> unsupported
define void @end_of_one() {
  call void @llvm.invariant.end.p0(ptr null)
  ret void
}

; check: @memset_of_integer => @nothing -> unsupported
define void @memset_of_integer() {
  call void @llvm.memset.i64.x(i64 0, i8 0, i64 0, i1 false)
  ret void
}

; check: @memset_of_empty => @nothing -> unsupported
define void @memset_of_empty() {
  call void @llvm.memset.p0.x(ptr null, {} zeroinitializer, i64 0, i1 false)
  ret void
}

; check: @short_mask => @nothing -> unsupported
define void @short_mask() {
  call <2 x i8> @llvm.masked.load.v2i8.p0(ptr null, <1 x i1> zeroinitializer, <2 x i8> poison)
  ret void
}
