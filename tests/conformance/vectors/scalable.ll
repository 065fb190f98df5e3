; LangRef, "'llvm.vscale' Intrinsic" and "Function Attributes": `vscale_range`.

; check: @exactly_two => @two -> tested
; check: @exactly_two => @one -> fails
; check: @up_to_two => @one -> fails
; check: @up_to_two => @two -> fails
; check: @up_to_two => @clamped -> tested
; check: @from_two => @two -> fails
; check: @from_two => @raised -> tested
define i8 @exactly_two() vscale_range(2) {
  %r = call i8 @llvm.vscale.i8()
  ret i8 %r
}

define i8 @up_to_two() vscale_range(1, 2) {
  %r = call i8 @llvm.vscale.i8()
  ret i8 %r
}

define i8 @from_two() vscale_range(2, 0) {
  %r = call i8 @llvm.vscale.i8()
  ret i8 %r
}

define i8 @one() {
  ret i8 1
}

define i8 @two() {
  ret i8 2
}

define i8 @clamped() {
  %vscale = call i8 @llvm.vscale.i8()
  %r = call i8 @llvm.umin.i8(i8 %vscale, i8 2)
  ret i8 %r
}

define i8 @raised() {
  %vscale = call i8 @llvm.vscale.i8()
  %r = call i8 @llvm.umax.i8(i8 %vscale, i8 2)
  ret i8 %r
}

; It is poison where it does not fit.
; check: @narrow => @true -> tested
define i1 @narrow() {
  %r = call i1 @llvm.vscale.i1()
  ret i1 %r
}

define i1 @true() {
  ret i1 true
}
