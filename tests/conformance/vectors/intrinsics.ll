; LangRef, "Vector Reduction Intrinsics" and "Vector Manipulation Intrinsics".

; run: @add(<i8 100, i8 100, i8 1, i8 2>) -> {-53}
; run: @add(<i8 1, i8 1, i8 poison, i8 1>) -> {poison}
define i8 @add(<4 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %v)
  ret i8 %r
}

; run: @mul(<i8 2, i8 3, i8 -1, i8 4>) -> {-24}
define i8 @mul(<4 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.mul.v4i8(<4 x i8> %v)
  ret i8 %r
}

; run: @and(<i8 12, i8 10>) -> {8}
; run: @and(<i8 0, i8 poison>) -> {poison}
define i8 @and(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.and.v2i8(<2 x i8> %v)
  ret i8 %r
}

; run: @or(<i8 12, i8 10>) -> {14}
define i8 @or(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.or.v2i8(<2 x i8> %v)
  ret i8 %r
}

; run: @xor(<i8 12, i8 10>) -> {6}
define i8 @xor(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %v)
  ret i8 %r
}

; run: @smax(<i8 -1, i8 3, i8 -128, i8 0>) -> {3}
define i8 @smax(<4 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.smax.v4i8(<4 x i8> %v)
  ret i8 %r
}

; run: @smin(<i8 -1, i8 3, i8 -128, i8 0>) -> {-128}
define i8 @smin(<4 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.smin.v4i8(<4 x i8> %v)
  ret i8 %r
}

; run: @umax(<i8 -1, i8 3, i8 -128, i8 0>) -> {-1}
define i8 @umax(<4 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.umax.v4i8(<4 x i8> %v)
  ret i8 %r
}

; run: @umin(<i8 -1, i8 3, i8 -128, i8 0>) -> {0}
define i8 @umin(<4 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.umin.v4i8(<4 x i8> %v)
  ret i8 %r
}

; The sum runs from the first element to the last, so the 1 is absorbed.
; run: @fadd(1.0, <float 0x4330000000000000, float 0xC330000000000000>) -> {0.0}
define float @fadd(float %start, <2 x float> %v) {
  %r = call float @llvm.vector.reduce.fadd.v2f32(float %start, <2 x float> %v)
  ret float %r
}

; run: @fmax(<float 0x7FF8000000000000, float 2.0>) -> {2.0}
define float @fmax(<2 x float> %v) {
  %r = call float @llvm.vector.reduce.fmax.v2f32(<2 x float> %v)
  ret float %r
}

; run: @reverse(<i8 1, i8 2, i8 poison, i8 4>) -> {<i8 4, i8 poison, i8 2, i8 1>}
define <4 x i8> @reverse(<4 x i8> %v) {
  %r = call <4 x i8> @llvm.vector.reverse.v4i8(<4 x i8> %v)
  ret <4 x i8> %r
}

; run: @insert(<i8 8, i8 9>) -> {<i8 0, i8 0, i8 8, i8 9>}
define <4 x i8> @insert(<2 x i8> %v) {
  %r = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> zeroinitializer, <2 x i8> %v, i64 2)
  ret <4 x i8> %r
}

; run: @extract(<i8 poison, i8 2, i8 3, i8 4>) -> {<i8 3, i8 4>}
define <2 x i8> @extract(<4 x i8> %v) {
  %r = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 2)
  ret <2 x i8> %r
}

; run: @interleave(<i8 1, i8 2>, <i8 3, i8 4>) -> {<i8 1, i8 3, i8 2, i8 4>}
define <4 x i8> @interleave(<2 x i8> %a, <2 x i8> %b) {
  %r = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %a, <2 x i8> %b)
  ret <4 x i8> %r
}

; run: @odd_elements(<i8 1, i8 2, i8 3, i8 4>) -> {<i8 2, i8 4>}
define <2 x i8> @odd_elements(<4 x i8> %v) {
  %halves = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> %v)
  %r = extractvalue { <2 x i8>, <2 x i8> } %halves, 1
  ret <2 x i8> %r
}

; The first is right only where `vscale` is 1.
; check: @count_elements => @two -> fails
; check: @count_elements => @twice_vscale -> refines
define i32 @count_elements() {
  %r = call i32 @llvm.vector.reduce.add.nxv2i32(<vscale x 2 x i32> splat (i32 1))
  ret i32 %r
}

define i32 @two() {
  ret i32 2
}

define i32 @twice_vscale() {
  %vscale = call i32 @llvm.vscale.i32()
  %r = shl i32 %vscale, 1
  ret i32 %r
}

; run: @fmin(<float 2.0, float 1.0>) -> {1.0}
define float @fmin(<2 x float> %v) {
  %r = call float @llvm.vector.reduce.fmin.v2f32(<2 x float> %v)
  ret float %r
}

; run: @fmaximum(<float 1.0, float 2.0>) -> {2.0}
; run: @fmaximum(<float 0x7FF8000000000000, float 2.0>) -> {nan, -nan}
define float @fmaximum(<2 x float> %v) {
  %r = call float @llvm.vector.reduce.fmaximum.v2f32(<2 x float> %v)
  ret float %r
}

; run: @fminimum(<float 0.0, float -0.0>) -> {-0.0}
define float @fminimum(<2 x float> %v) {
  %r = call float @llvm.vector.reduce.fminimum.v2f32(<2 x float> %v)
  ret float %r
}

; The order is open, so a signalling NaN may take any elements with it.
; check: @fmax_signalling => @lowest -> inconclusive
define float @fmax_signalling() {
  %r = call float @llvm.vector.reduce.fmax.v4f32(<4 x float> <float 1.0, float 2.0, float 0x7FF4000000000000, float 3.0>)
  ret float %r
}

define float @lowest() {
  ret float 1.0
}

; run: @splice_left(<i8 1, i8 2, i8 3, i8 4>) -> {<i8 2, i8 3, i8 4, i8 0>}
; run: @splice_right(<i8 1, i8 2, i8 3, i8 4>) -> {<i8 4, i8 0, i8 0, i8 0>}
; run: @splice_right_by_none(<i8 1, i8 2, i8 3, i8 4>) -> {<i8 1, i8 2, i8 3, i8 4>}
define <4 x i8> @splice_left(<4 x i8> %v) {
  %r = call <4 x i8> @llvm.vector.splice.left.v4i8(<4 x i8> %v, <4 x i8> zeroinitializer, i32 1)
  ret <4 x i8> %r
}

define <4 x i8> @splice_right(<4 x i8> %v) {
  %r = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> %v, <4 x i8> zeroinitializer, i32 1)
  ret <4 x i8> %r
}

define <4 x i8> @splice_right_by_none(<4 x i8> %v) {
  %r = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> poison, <4 x i8> %v, i32 0)
  ret <4 x i8> %r
}

; Before LLVM 22 there was one `splice`, and a negative offset counted from the end.
; run: @splice_back(<i8 1, i8 2, i8 3, i8 4>) -> {<i8 4, i8 0, i8 0, i8 0>}
define <4 x i8> @splice_back(<4 x i8> %v) {
  %r = call <4 x i8> @llvm.vector.splice.v4i8(<4 x i8> %v, <4 x i8> zeroinitializer, i32 -1)
  ret <4 x i8> %r
}

; The sum does not wrap.
; run: @active(5, 7) -> {<i1 true, i1 true, i1 false, i1 false>}
; run: @active(-2, -1) -> {<i1 true, i1 false, i1 false, i1 false>}
define <4 x i1> @active(i8 %base, i8 %n) {
  %r = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 %base, i8 %n)
  ret <4 x i1> %r
}

; run: @trailing_zeros(<i1 false, i1 false, i1 true, i1 false>) -> {2}
; run: @trailing_zeros(zeroinitializer) -> {4}
define i64 @trailing_zeros(<4 x i1> %v) {
  %r = call i64 @llvm.experimental.cttz.elts.i64.v4i1(<4 x i1> %v, i1 false)
  ret i64 %r
}
