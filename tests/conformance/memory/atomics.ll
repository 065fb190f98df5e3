; LangRef, "'atomicrmw' Instruction", "Atomic Memory Ordering Constraints" and "Function Attributes": `nosync`.

@cell = global i32 0, align 4

; run: @rmw_xchg(1, 2) -> {2}
define i8 @rmw_xchg(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw xchg ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_sub(1, 3) -> {-2}
define i8 @rmw_sub(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw sub ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_nand(12, 10) -> {-9}
define i8 @rmw_nand(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw nand ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_max(-1, 1) -> {1}
define i8 @rmw_max(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw max ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_min(1, -1) -> {-1}
define i8 @rmw_min(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw min ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_umax(1, -1) -> {-1}
define i8 @rmw_umax(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw umax ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_umin(-1, 1) -> {1}
define i8 @rmw_umin(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw umin ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_uinc_wrap(3, 5) -> {4}
; run: @rmw_uinc_wrap(5, 5) -> {0}
define i8 @rmw_uinc_wrap(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw uinc_wrap ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_udec_wrap(3, 5) -> {2}
; run: @rmw_udec_wrap(0, 5) -> {5}
; run: @rmw_udec_wrap(6, 4) -> {4}
define i8 @rmw_udec_wrap(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw udec_wrap ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_usub_cond(5, 3) -> {2}
; run: @rmw_usub_cond(3, 5) -> {3}
define i8 @rmw_usub_cond(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw usub_cond ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_usub_sat(5, 3) -> {2}
; run: @rmw_usub_sat(3, 5) -> {0}
define i8 @rmw_usub_sat(i8 %old, i8 %x) {
  store i8 %old, ptr @cell
  atomicrmw usub_sat ptr @cell, i8 %x monotonic
  %r = load i8, ptr @cell
  ret i8 %r
}

; run: @rmw_fadd(1, 2) -> {3}
define float @rmw_fadd(float %old, float %x) {
  store float %old, ptr @cell
  atomicrmw fadd ptr @cell, float %x monotonic
  %r = load float, ptr @cell
  ret float %r
}

; run: @rmw_fsub(1, 3) -> {-2}
define float @rmw_fsub(float %old, float %x) {
  store float %old, ptr @cell
  atomicrmw fsub ptr @cell, float %x monotonic
  %r = load float, ptr @cell
  ret float %r
}

; run: @rmw_fmax(1, 2) -> {2}
; run: @rmw_fmax(1, nan) -> {1}
define float @rmw_fmax(float %old, float %x) {
  store float %old, ptr @cell
  atomicrmw fmax ptr @cell, float %x monotonic
  %r = load float, ptr @cell
  ret float %r
}

; run: @rmw_fmin(2, 1) -> {1}
; run: @rmw_fmin(nan, 1) -> {1}
define float @rmw_fmin(float %old, float %x) {
  store float %old, ptr @cell
  atomicrmw fmin ptr @cell, float %x monotonic
  %r = load float, ptr @cell
  ret float %r
}

; run: @rmw_fmaximum(1, 2) -> {2}
; run: @rmw_fmaximum(1, nan) -> {nan, -nan}
define float @rmw_fmaximum(float %old, float %x) {
  store float %old, ptr @cell
  atomicrmw fmaximum ptr @cell, float %x monotonic
  %r = load float, ptr @cell
  ret float %r
}

; run: @rmw_fminimum(2, 1) -> {1}
; run: @rmw_fminimum(nan, 1) -> {nan, -nan}
define float @rmw_fminimum(float %old, float %x) {
  store float %old, ptr @cell
  atomicrmw fminimum ptr @cell, float %x monotonic
  %r = load float, ptr @cell
  ret float %r
}

; An atomic access that is not `unordered` counts as progress.
; run: @spin_monotonic() -> {diverge}
; run: @spin_unordered() -> {ub}
define void @spin_monotonic() mustprogress {
entry:
  br label %loop
loop:
  %x = load atomic i32, ptr @cell monotonic, align 4
  br label %loop
}

define void @spin_unordered() mustprogress {
entry:
  br label %loop
loop:
  %x = load atomic i32, ptr @cell unordered, align 4
  br label %loop
}

; Only an access that orders those of other threads synchronizes.
; run: @acquire() -> {ub}
; run: @acquire_in_callee() -> {ub}
; run: @relaxed() -> {0}
define i32 @acquire() nosync {
  %r = load atomic i32, ptr @cell acquire, align 4
  ret i32 %r
}

define i32 @acquire_in_callee() nosync {
  %r = call i32 @acquire()
  ret i32 %r
}

define i32 @relaxed() nosync {
  fence syncscope("singlethread") seq_cst
  %r = load atomic i32, ptr @cell monotonic, align 4
  ret i32 %r
}
