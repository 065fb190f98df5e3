; LangRef, "'tbaa' Metadata".

@a = global i64 0, align 8
@b = global i64 0, align 8

; run: @int_and_float(@a, @b) -> {1}
; run: @int_and_float(@a, @a) -> {ub}
; run: @int_and_float(@a, @a) [tbaa=off] -> {0}
; check: @int_and_float => @forward -> refines
; check: @int_and_float => @forward [tbaa=off] -> fails
; check: @untagged => @int_and_float -> fails
define i32 @int_and_float(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store float 0.0, ptr %q, !tbaa !11
  %r = load i32, ptr %p, !tbaa !10
  ret i32 %r
}

define i32 @forward(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store float 0.0, ptr %q, !tbaa !11
  ret i32 1
}

; run: @untagged(@a, @a) -> {0}
define i32 @untagged(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store float 0.0, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

; `char` is an ancestor of `int`, and so may alias it.
; run: @int_and_char(@a, @a) -> {2}
define i32 @int_and_char(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store i8 2, ptr %q, !tbaa !12
  %r = load i32, ptr %p, !tbaa !10
  ret i32 %r
}

; A field may be read as its own type, and not as another field.
; run: @field_as_int(@a) -> {3}
define i32 @field_as_int(ptr %p) {
  store i32 3, ptr %p, !tbaa !13
  %r = load i32, ptr %p, !tbaa !10
  ret i32 %r
}

; run: @field_as_field(@a) -> {ub}
define i32 @field_as_field(ptr %p) {
  store i32 3, ptr %p, !tbaa !13
  %r = load i32, ptr %p, !tbaa !14
  ret i32 %r
}

; Types with different roots say nothing of one another.
; run: @other_root(@a) -> {3}
define i32 @other_root(ptr %p) {
  store i32 3, ptr %p, !tbaa !10
  %r = load i32, ptr %p, !tbaa !15
  ret i32 %r
}

; A tag on `memset` or `memcpy` covers all that it accesses.
; run: @set_as_float(@a) -> {ub}
define i32 @set_as_float(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false), !tbaa !11
  %r = load i32, ptr %p, !tbaa !10
  ret i32 %r
}

; LangRef, "'tbaa.struct' Metadata": the copy writes an `int` and then a `float`.
; run: @copy_fields(0) -> {0}
; run: @copy_fields(4) -> {ub}
define i32 @copy_fields(i64 %offset) {
  call void @llvm.memcpy.p0.p0.i64(ptr @a, ptr @b, i64 8, i1 false), !tbaa.struct !16
  %p = getelementptr i8, ptr @a, i64 %offset
  %r = load i32, ptr %p, !tbaa !10
  ret i32 %r
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"another root"}
!6 = !{!"word", !5, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!6, !6, i64 0}
!16 = !{i64 0, i64 4, !10, i64 4, i64 4, !11}
