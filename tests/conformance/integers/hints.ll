; LangRef, "General Intrinsics".

; run: @assume(9) -> {9}
; run: @assume(10) -> {ub}
; run: @assume(poison) -> {ub}
; check: @assume => @masked -> proved
; check: @masked => @assume -> fails
define i8 @assume(i8 %x) {
  %small = icmp ult i8 %x, 10
  call void @llvm.assume(i1 %small)
  ret i8 %x
}

define i8 @masked(i8 %x) {
  %r = and i8 %x, 15
  ret i8 %r
}

; A trap is an end like any other, and no licence.
; run: @trap() -> {trap}
; check: @trap => @return -> fails
; check: @trap => @unreachable -> fails
; check: @unreachable => @trap -> proved
define void @trap() {
  call void @llvm.trap()
  unreachable
}

define void @return() {
  ret void
}

define void @unreachable() {
  unreachable
}

; run: @expect(3) -> {3}
define i8 @expect(i8 %x) {
  %r = call i8 @llvm.expect.i8(i8 %x, i8 1)
  ret i8 %r
}

; check: @is_constant => @false -> refines
define i1 @is_constant(i32 %x) {
  %r = call i1 @llvm.is.constant.i32(i32 %x)
  ret i1 %r
}

define i1 @false(i32 %x) {
  ret i1 false
}

; check: @no_effect => @return -> proved
define void @no_effect() {
  call void @llvm.donothing()
  ret void
}

; check: @side_effect => @return -> fails
; check: @side_effect => @side_effect_denied -> fails
define void @side_effect() {
  call void @llvm.sideeffect()
  ret void
}

define void @side_effect_denied() {
  call void @llvm.sideeffect() memory(none)
  ret void
}
