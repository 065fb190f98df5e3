; A verdict claims only what was shown.

; Scalable vectors rule out a proof, and no test counts where the source has UB.
; check: @always_ub => @double -> inconclusive
; check: @maybe_ub => @double -> inconclusive
; check: @double => @add_to_itself [no-undef-inputs] -> tested
define i8 @always_ub(i8 %x) {
  %vscale = call i8 @llvm.vscale.i8()
  unreachable
}

define i8 @maybe_ub(i8 %x) {
  %vscale = call i8 @llvm.vscale.i8()
  %divisor = freeze i8 poison
  %r = udiv i8 %x, %divisor
  ret i8 %r
}

define i8 @double(i8 %x) {
  %vscale = call i8 @llvm.vscale.i8()
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @add_to_itself(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

; A construct without a semantics counts however few inputs reach it, and not if none does.
; check: @rare_assembler => @nothing -> unsupported
; check: @dead_assembler => @nothing -> proved
define void @assembler_if(i1 %c) {
  br i1 %c, label %assembler, label %end
assembler:
  call void asm sideeffect "nop", ""()
  ret void
end:
  ret void
}

define void @rare_assembler(i32 noundef %x) {
  %hash = mul i32 %x, 77
  %rare = icmp eq i32 %hash, 123456789
  call void @assembler_if(i1 %rare)
  ret void
}

define void @dead_assembler(i32 noundef %x) {
  %low = and i32 %x, 15
  %square = mul i32 %low, %low
  %never = icmp eq i32 %square, 17
  call void @assembler_if(i1 %never)
  ret void
}

define void @nothing(i32 noundef %x) {
  ret void
}

; A doubt about most inputs hides no counterexample among the others.
@byte = constant i8 0

; check: @mostly_in_doubt => @one -> fails
define i8 @mostly_in_doubt(i32 noundef %x) {
  %hash = mul i32 %x, 77
  %rare = icmp eq i32 %hash, 123456789
  br i1 %rare, label %end, label %doubt
doubt:
  %unused = load i8, ptr @byte, !invariant.group !{}
  br label %end
end:
  ret i8 0
}

define i8 @one(i32 noundef %x) {
  ret i8 1
}

; One input on which the source is defined is enough for a test.
; check: @rarely_defined => @one -> tested
define i8 @rarely_defined(i32 noundef %x) {
  %vscale = call i8 @llvm.vscale.i8()
  %high = lshr i32 %x, 7
  %mixed = xor i32 %x, %high
  %hash = mul i32 %mixed, 77
  %rare = icmp eq i32 %hash, 123456789
  call void @llvm.assume(i1 %rare)
  ret i8 1
}
