; LangRef, "Parameter Attributes": `noalias`; and "'noalias' and 'alias.scope' Metadata".

@a = global i32 0
@b = global i32 0

; run: @write_both(@a, @b) -> {1}
; run: @write_both(@a, @a) -> {ub}
; run: @write_both(@a, @a) [noalias=off] -> {2}
; check: @write_both => @forward -> refines
; check: @write_both => @forward [noalias=off] -> fails
; check: @may_alias => @write_both -> fails
define i32 @write_both(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i32 @may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

; The promise is only about memory that is modified.
; run: @read_both(@a, @a) -> {true}
define i1 @read_both(ptr noalias %p, ptr noalias %q) {
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  %r = icmp eq i32 %x, %y
  ret i1 %r
}

; run: @read_then_write(@a) -> {ub}
; run: @read_then_write(@b) -> {void}
define void @read_then_write(ptr noalias %p) {
  %x = load i32, ptr %p
  store i32 1, ptr @a
  ret void
}

; It is about locations, not objects.
; run: @bytes(@a, getelementptr (i8, ptr @a, i64 1)) -> {void}
define void @bytes(ptr noalias %p, ptr noalias %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

; It ends with the call.
; run: @after_the_call() -> {1}
define i32 @after_the_call() {
  call i32 @write_both(ptr @a, ptr @b)
  %r = load i32, ptr @a
  ret i32 %r
}

; run: @scoped(@a, @b) -> {1}
; run: @scoped(@a, @a) -> {ub}
; check: @scoped => @scoped_forward -> refines
; check: @may_alias => @scoped -> fails
define i32 @scoped(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr %p, !alias.scope !2
  store i32 2, ptr %q, !noalias !2
  %r = load i32, ptr %p, !alias.scope !2
  ret i32 %r
}

define i32 @scoped_forward(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"scope"}
!2 = !{!1}
