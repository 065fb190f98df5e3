; LangRef, "Masked Vector Load and Store Intrinsics" and "Masked Vector Gather and Scatter Intrinsics".

@one = constant i32 11, align 4
@three = constant [3 x i32] [i32 10, i32 20, i32 30], align 4

; An element that is masked off is not accessed.
; run: @load(<i1 true, i1 false>) -> {<i32 11, i32 -1>}
; run: @load(<i1 false, i1 false>) -> {<i32 -1, i32 -1>}
; run: @load(<i1 true, i1 true>) -> {ub}
define <2 x i32> @load(<2 x i1> %mask) {
  %r = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 @one, <2 x i1> %mask, <2 x i32> splat (i32 -1))
  ret <2 x i32> %r
}

; run: @store(<i1 false, i1 true>) -> {<i32 0, i32 6>}
define <2 x i32> @store(<2 x i1> %mask) {
  %p = alloca <2 x i32>
  store <2 x i32> zeroinitializer, ptr %p
  call void @llvm.masked.store.v2i32.p0(<2 x i32> <i32 5, i32 6>, ptr align 4 %p, <2 x i1> %mask)
  %r = load <2 x i32>, ptr %p
  ret <2 x i32> %r
}

; run: @gather(<i64 2, i64 0>, <i1 true, i1 true>) -> {<i32 30, i32 10>}
; run: @gather(<i64 9, i64 1>, <i1 false, i1 true>) -> {<i32 0, i32 20>}
; run: @gather(<i64 9, i64 1>, <i1 true, i1 true>) -> {ub}
define <2 x i32> @gather(<2 x i64> %i, <2 x i1> %mask) {
  %p = getelementptr i32, ptr @three, <2 x i64> %i
  %r = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> align 4 %p, <2 x i1> %mask, <2 x i32> zeroinitializer)
  ret <2 x i32> %r
}

; Of two elements with one address, the later is stored last.
; run: @scatter(<i1 true, i1 true>) -> {6}
; run: @scatter(<i1 true, i1 false>) -> {5}
define i32 @scatter(<2 x i1> %mask) {
  %p = alloca i32
  %both = getelementptr i32, ptr %p, <2 x i64> zeroinitializer
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> <i32 5, i32 6>, <2 x ptr> align 4 %both, <2 x i1> %mask)
  %r = load i32, ptr %p
  ret i32 %r
}

; run: @load_aligned(@three) -> {<i32 10, i32 20>}
; run: @load_aligned(getelementptr (i8, ptr @three, i64 2)) -> {ub}
define <2 x i32> @load_aligned(ptr %p) {
  %r = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %p, <2 x i1> splat (i1 true), <2 x i32> poison)
  ret <2 x i32> %r
}

; Before LLVM 22 the alignment was an argument.
; run: @load_with_argument(@three) -> {<i16 10, i16 0>}
; run: @load_with_argument(getelementptr (i8, ptr @three, i64 2)) -> {ub}
define <2 x i16> @load_with_argument(ptr %p) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr %p, i32 4, <2 x i1> splat (i1 true), <2 x i16> poison)
  ret <2 x i16> %r
}

; LangRef, "Masked Vector Expanding Load and Compressing Store Intrinsics".
; run: @expand(<i1 false, i1 true, i1 false, i1 true>) -> {<i32 0, i32 10, i32 0, i32 20>}
define <4 x i32> @expand(<4 x i1> %mask) {
  %r = call <4 x i32> @llvm.masked.expandload.v4i32(ptr @three, <4 x i1> %mask, <4 x i32> zeroinitializer)
  ret <4 x i32> %r
}
