; The integer vector intrinsics of x86, by Intel's manual, volume 2.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

; A count of the width or more shifts every bit out. It is the low 64 bits of the second operand.
; run: @pslld(<i32 4, i32 0, i32 9, i32 9>) -> {<i32 16, i32 -16, i32 0, i32 48>}
; run: @pslld(<i32 4, i32 1, i32 0, i32 0>) -> {<i32 0, i32 0, i32 0, i32 0>}
define <4 x i32> @pslld(<4 x i32> %count) {
  %r = call <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32> <i32 1, i32 -1, i32 0, i32 3>, <4 x i32> %count)
  ret <4 x i32> %r
}

; run: @psrad(1) -> {<i32 -4, i32 4, i32 -1, i32 0>}
; run: @psrad(32) -> {<i32 -1, i32 0, i32 -1, i32 0>}
define <4 x i32> @psrad(i32 %count) {
  %r = call <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32> <i32 -8, i32 8, i32 -1, i32 1>, i32 %count)
  ret <4 x i32> %r
}

; run: @psrlvd(<i32 0, i32 1, i32 31, i32 32>) -> {<i32 -1, i32 2147483647, i32 1, i32 0>}
define <4 x i32> @psrlvd(<4 x i32> %count) {
  %r = call <4 x i32> @llvm.x86.avx2.psrlv.d(<4 x i32> splat (i32 -1), <4 x i32> %count)
  ret <4 x i32> %r
}

; run: @pavgw(3, 6) -> {5}
; run: @pavgw(-1, -2) -> {-1}
define i16 @pavgw(i16 %a, i16 %b) {
  %x = insertelement <8 x i16> zeroinitializer, i16 %a, i32 0
  %y = insertelement <8 x i16> zeroinitializer, i16 %b, i32 0
  %v = call <8 x i16> @llvm.x86.sse2.pavg.w(<8 x i16> %x, <8 x i16> %y)
  %r = extractelement <8 x i16> %v, i32 0
  ret i16 %r
}

; run: @psignd(<i32 -9, i32 0, i32 9, i32 -1>) -> {<i32 -5, i32 0, i32 5, i32 -5>}
define <4 x i32> @psignd(<4 x i32> %v) {
  %r = call <4 x i32> @llvm.x86.ssse3.psign.d.128(<4 x i32> splat (i32 5), <4 x i32> %v)
  ret <4 x i32> %r
}

; Only the low four bits of an index count, and a negative one gives zero.
; run: @pshufb(0x800f1102) -> {0x00100203}
define i32 @pshufb(i32 %indices) {
  %table = bitcast <2 x i64> <i64 u0x0807060504030201, i64 u0x100f0e0d0c0b0a09> to <16 x i8>
  %words = insertelement <4 x i32> zeroinitializer, i32 %indices, i32 0
  %bytes = bitcast <4 x i32> %words to <16 x i8>
  %v = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %table, <16 x i8> %bytes)
  %picked = bitcast <16 x i8> %v to <4 x i32>
  %r = extractelement <4 x i32> %picked, i32 0
  ret i32 %r
}

; Each 128 bits of the result come from the same 128 bits of the first operand, and then of the second.
; run: @phaddd(<i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 2147483647>) -> {<i32 3, i32 7, i32 0, i32 0, i32 11, i32 -2147483642, i32 0, i32 0>}
define <8 x i32> @phaddd(<8 x i32> %v) {
  %r = call <8 x i32> @llvm.x86.avx2.phadd.d(<8 x i32> %v, <8 x i32> zeroinitializer)
  ret <8 x i32> %r
}

; run: @phsubd(<i32 5, i32 2, i32 -2147483648, i32 1>) -> {<i32 3, i32 2147483647, i32 0, i32 0>}
define <4 x i32> @phsubd(<4 x i32> %v) {
  %r = call <4 x i32> @llvm.x86.ssse3.phsub.d.128(<4 x i32> %v, <4 x i32> zeroinitializer)
  ret <4 x i32> %r
}

; run: @phaddsw(splat (i16 20000)) -> {32767}
define i16 @phaddsw(<8 x i16> %v) {
  %all = call <8 x i16> @llvm.x86.ssse3.phadd.sw.128(<8 x i16> %v, <8 x i16> %v)
  %r = extractelement <8 x i16> %all, i32 1
  ret i16 %r
}

; run: @pmaddwd(splat (i16 -3), splat (i16 5)) -> {-30}
; run: @pmaddwd(splat (i16 -32768), splat (i16 -32768)) -> {-2147483648}
define i32 @pmaddwd(<8 x i16> %a, <8 x i16> %b) {
  %all = call <4 x i32> @llvm.x86.sse2.pmadd.wd(<8 x i16> %a, <8 x i16> %b)
  %r = extractelement <4 x i32> %all, i32 1
  ret i32 %r
}

; The first operand is unsigned, and the sum saturates.
; run: @pmaddubsw(splat (i8 -1), splat (i8 -2)) -> {-1020}
; run: @pmaddubsw(splat (i8 -1), splat (i8 127)) -> {32767}
; run: @pmaddubsw_512(splat (i8 -1), splat (i8 -2)) -> {-1020}
define i16 @pmaddubsw(<16 x i8> %a, <16 x i8> %b) {
  %all = call <8 x i16> @llvm.x86.ssse3.pmadd.ub.sw.128(<16 x i8> %a, <16 x i8> %b)
  %r = extractelement <8 x i16> %all, i32 1
  ret i16 %r
}

define i16 @pmaddubsw_512(<64 x i8> %a, <64 x i8> %b) {
  %all = call <32 x i16> @llvm.x86.avx512.pmaddubs.w.512(<64 x i8> %a, <64 x i8> %b)
  %r = extractelement <32 x i16> %all, i32 1
  ret i16 %r
}

; run: @pmulhw(splat (i16 -256), splat (i16 768)) -> {-3}
define i16 @pmulhw(<8 x i16> %a, <8 x i16> %b) {
  %all = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %a, <8 x i16> %b)
  %r = extractelement <8 x i16> %all, i32 1
  ret i16 %r
}

; run: @pmulhuw(splat (i16 -256), splat (i16 768)) -> {765}
define i16 @pmulhuw(<8 x i16> %a, <8 x i16> %b) {
  %all = call <8 x i16> @llvm.x86.sse2.pmulhu.w(<8 x i16> %a, <8 x i16> %b)
  %r = extractelement <8 x i16> %all, i32 1
  ret i16 %r
}

; run: @pmulhrsw(splat (i16 16384), splat (i16 5)) -> {3}
define i16 @pmulhrsw(<8 x i16> %a, <8 x i16> %b) {
  %all = call <8 x i16> @llvm.x86.ssse3.pmul.hr.sw.128(<8 x i16> %a, <8 x i16> %b)
  %r = extractelement <8 x i16> %all, i32 1
  ret i16 %r
}

; run: @packssdw(<i32 5, i32 -5, i32 40000, i32 -40000>) -> {<i16 5, i16 -5, i16 32767, i16 -32768, i16 0, i16 0, i16 0, i16 0>}
define <8 x i16> @packssdw(<4 x i32> %v) {
  %r = call <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32> %v, <4 x i32> zeroinitializer)
  ret <8 x i16> %r
}

; run: @packusdw(<i32 5, i32 -5, i32 40000, i32 70000>) -> {<i16 5, i16 0, i16 -25536, i16 -1, i16 0, i16 0, i16 0, i16 0>}
define <8 x i16> @packusdw(<4 x i32> %v) {
  %r = call <8 x i16> @llvm.x86.sse41.packusdw(<4 x i32> %v, <4 x i32> zeroinitializer)
  ret <8 x i16> %r
}

; run: @psadbw(splat (i8 3), splat (i8 -1)) -> {2016}
; run: @psadbw(splat (i8 7), splat (i8 2)) -> {40}
define i64 @psadbw(<16 x i8> %a, <16 x i8> %b) {
  %all = call <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8> %a, <16 x i8> %b)
  %r = extractelement <2 x i64> %all, i32 1
  ret i64 %r
}

; Other instructions with like names are not taken for these: a shift by bytes, a widening multiply, and MMX.
; check: @pslldq => @zero -> unsupported
; check: @pmuldq => @zero -> unsupported
; check: @psignb_mmx => @zero -> unsupported
define <2 x i64> @pslldq(<2 x i64> %v) {
  %r = call <2 x i64> @llvm.x86.sse2.psll.dq(<2 x i64> %v, i32 8)
  ret <2 x i64> %r
}

define <2 x i64> @pmuldq(<2 x i64> %v) {
  %r = call <2 x i64> @llvm.x86.avx2.pmul.dq(<2 x i64> %v, <2 x i64> %v)
  ret <2 x i64> %r
}

define <2 x i64> @psignb_mmx(<2 x i64> %v) {
  %low = shufflevector <2 x i64> %v, <2 x i64> poison, <1 x i32> zeroinitializer
  %signed = call <1 x i64> @llvm.x86.ssse3.psign.b(<1 x i64> %low, <1 x i64> %low)
  %r = shufflevector <1 x i64> %signed, <1 x i64> poison, <2 x i32> zeroinitializer
  ret <2 x i64> %r
}

define <2 x i64> @zero(<2 x i64> %v) {
  ret <2 x i64> zeroinitializer
}

; check: @pshufd => @zero -> unsupported
define <2 x i64> @pshufd(<2 x i64> %v) {
  %words = bitcast <2 x i64> %v to <4 x i32>
  %shuffled = call <4 x i32> @llvm.x86.sse2.pshuf.d(<4 x i32> %words, i8 27)
  %r = bitcast <4 x i32> %shuffled to <2 x i64>
  ret <2 x i64> %r
}
