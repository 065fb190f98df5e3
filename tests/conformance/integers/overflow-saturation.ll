; LangRef, "Arithmetic with Overflow Intrinsics" and "Saturation Arithmetic Intrinsics".

; run: @sadd(127, 1) -> {{ i8 -128, i1 true }}
; run: @sadd(-1, 1) -> {{ i8 0, i1 false }}
; run: @sadd(poison, 1) -> {poison}
define { i8, i1 } @sadd(i8 %a, i8 %b) {
  %r = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %a, i8 %b)
  ret { i8, i1 } %r
}

; run: @uadd(127, 1) -> {{ i8 -128, i1 false }}
; run: @uadd(-1, 1) -> {{ i8 0, i1 true }}
define { i8, i1 } @uadd(i8 %a, i8 %b) {
  %r = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %a, i8 %b)
  ret { i8, i1 } %r
}

; run: @ssub(0, -128) -> {{ i8 -128, i1 true }}
; run: @ssub(0, 1) -> {{ i8 -1, i1 false }}
define { i8, i1 } @ssub(i8 %a, i8 %b) {
  %r = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 %a, i8 %b)
  ret { i8, i1 } %r
}

; run: @usub(0, 1) -> {{ i8 -1, i1 true }}
; run: @usub(-128, 1) -> {{ i8 127, i1 false }}
define { i8, i1 } @usub(i8 %a, i8 %b) {
  %r = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %a, i8 %b)
  ret { i8, i1 } %r
}

; run: @smul(16, 8) -> {{ i8 -128, i1 true }}
; run: @smul(-16, 8) -> {{ i8 -128, i1 false }}
define { i8, i1 } @smul(i8 %a, i8 %b) {
  %r = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %a, i8 %b)
  ret { i8, i1 } %r
}

; run: @umul(16, 8) -> {{ i8 -128, i1 false }}
; run: @umul(16, 16) -> {{ i8 0, i1 true }}
define { i8, i1 } @umul(i8 %a, i8 %b) {
  %r = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %a, i8 %b)
  ret { i8, i1 } %r
}

; run: @sadd_sat(5, 6) -> {7}
; run: @sadd_sat(-4, -5) -> {-8}
; run: @sadd_sat(-4, 2) -> {-2}
define i4 @sadd_sat(i4 %a, i4 %b) {
  %r = call i4 @llvm.sadd.sat.i4(i4 %a, i4 %b)
  ret i4 %r
}

; run: @uadd_sat(5, 6) -> {11}
; run: @uadd_sat(8, 8) -> {15}
define i4 @uadd_sat(i4 %a, i4 %b) {
  %r = call i4 @llvm.uadd.sat.i4(i4 %a, i4 %b)
  ret i4 %r
}

; run: @ssub_sat(-4, 5) -> {-8}
; run: @ssub_sat(0, -8) -> {7}
; run: @ssub_sat(2, 6) -> {-4}
define i4 @ssub_sat(i4 %a, i4 %b) {
  %r = call i4 @llvm.ssub.sat.i4(i4 %a, i4 %b)
  ret i4 %r
}

; run: @usub_sat(2, 1) -> {1}
; run: @usub_sat(2, 6) -> {0}
define i4 @usub_sat(i4 %a, i4 %b) {
  %r = call i4 @llvm.usub.sat.i4(i4 %a, i4 %b)
  ret i4 %r
}

; run: @sshl_sat(2, 1) -> {4}
; run: @sshl_sat(2, 2) -> {7}
; run: @sshl_sat(-5, 1) -> {-8}
; run: @sshl_sat(0, 4) -> {poison}
define i4 @sshl_sat(i4 %a, i4 %b) {
  %r = call i4 @llvm.sshl.sat.i4(i4 %a, i4 %b)
  ret i4 %r
}

; run: @ushl_sat(2, 2) -> {8}
; run: @ushl_sat(3, 3) -> {15}
; run: @ushl_sat(0, 4) -> {poison}
define i4 @ushl_sat(i4 %a, i4 %b) {
  %r = call i4 @llvm.ushl.sat.i4(i4 %a, i4 %b)
  ret i4 %r
}
