; LangRef, "Standard C/C++ Library Intrinsics": the functions whose last bits are up to the library.

; They may be folded to the nearest float.
; check: @computed => @folded -> refines
define void @computed() {
  %sin = call float @llvm.sin.f32(float 0.5)
  call void @use(float %sin)
  %cos = call float @llvm.cos.f32(float 0.5)
  call void @use(float %cos)
  %tan = call float @llvm.tan.f32(float 0.5)
  call void @use(float %tan)
  %asin = call float @llvm.asin.f32(float 0.5)
  call void @use(float %asin)
  %acos = call float @llvm.acos.f32(float 0.5)
  call void @use(float %acos)
  %atan = call float @llvm.atan.f32(float 0.5)
  call void @use(float %atan)
  %sinh = call float @llvm.sinh.f32(float 0.5)
  call void @use(float %sinh)
  %cosh = call float @llvm.cosh.f32(float 0.5)
  call void @use(float %cosh)
  %tanh = call float @llvm.tanh.f32(float 0.5)
  call void @use(float %tanh)
  %exp = call float @llvm.exp.f32(float 0.5)
  call void @use(float %exp)
  %exp2 = call float @llvm.exp2.f32(float 3.0)
  call void @use(float %exp2)
  %exp10 = call float @llvm.exp10.f32(float 2.0)
  call void @use(float %exp10)
  %log = call float @llvm.log.f32(float 0.5)
  call void @use(float %log)
  %log2 = call float @llvm.log2.f32(float 8.0)
  call void @use(float %log2)
  %log10 = call float @llvm.log10.f32(float 100.0)
  call void @use(float %log10)
  %pow = call float @llvm.pow.f32(float 2.0, float 5.0)
  call void @use(float %pow)
  %atan2 = call float @llvm.atan2.f32(float 1.0, float 2.0)
  call void @use(float %atan2)
  %powi = call float @llvm.powi.f32.i32(float 2.0, i32 -2)
  call void @use(float %powi)
  ret void
}

define void @folded() {
  call void @use(float 0x3FDEAEE880000000) ; sin
  call void @use(float 0x3FEC152800000000) ; cos
  call void @use(float 0x3FE17B4F60000000) ; tan
  call void @use(float 0x3FE0C15240000000) ; asin
  call void @use(float 0x3FF0C15240000000) ; acos
  call void @use(float 0x3FDDAC6700000000) ; atan
  call void @use(float 0x3FE0ACD000000000) ; sinh
  call void @use(float 0x3FF20AC180000000) ; cosh
  call void @use(float 0x3FDD9353E0000000) ; tanh
  call void @use(float 0x3FFA612980000000) ; exp
  call void @use(float 8.0) ; exp2
  call void @use(float 100.0) ; exp10
  call void @use(float 0xBFE62E4300000000) ; log
  call void @use(float 3.0) ; log2
  call void @use(float 2.0) ; log10
  call void @use(float 32.0) ; pow
  call void @use(float 0x3FDDAC6700000000) ; atan2
  call void @use(float 0.25) ; powi
  ret void
}

declare void @use(float) nounwind willreturn

; No other result can be refuted.
; check: @sine => @cosine -> inconclusive
define float @sine(float noundef %x) {
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}

define float @cosine(float noundef %x) {
  %r = call float @llvm.cos.f32(float %x)
  ret float %r
}

; check: @sine_flagged => @cosine -> inconclusive
define float @sine_flagged(float noundef %x) {
  %r = call afn float @llvm.sin.f32(float %x)
  ret float %r
}
