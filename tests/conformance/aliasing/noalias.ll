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

; run: @scoped(@a, @a) [noalias=off] -> {2}
; run: @other_scope() -> {2}
define i32 @other_scope() {
  store i32 1, ptr @a, !alias.scope !2
  store i32 2, ptr @a, !noalias !4
  %r = load i32, ptr @a
  ret i32 %r
}

; run: @scoped_read_then_write() -> {ub}
define void @scoped_read_then_write() {
  %x = load i32, ptr @a, !alias.scope !2
  store i32 2, ptr @a, !noalias !2
  ret void
}

; LangRef, "'llvm.experimental.noalias.scope.decl' Intrinsic": each time it runs, the scope is a new one.
; run: @declared_again() -> {2}
define i32 @declared_again() {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 1, ptr @a, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 2, ptr @a, !noalias !2
  %r = load i32, ptr @a
  ret i32 %r
}

; The metadata of a call covers all that the callee accesses.
declare void @effect() nofree nounwind willreturn
declare void @keep(ptr) nofree nounwind willreturn

; check: @call_then_load => @load_then_call -> proved
; check: @load_then_call => @call_then_load -> proved
; check: @unscoped_call_then_load => @load_then_call -> fails
define i32 @call_then_load(ptr %p) {
  call void @effect(), !noalias !2
  %r = load i32, ptr %p, !alias.scope !2
  ret i32 %r
}

define i32 @load_then_call(ptr %p) {
  %r = load i32, ptr %p, !alias.scope !2
  call void @effect(), !noalias !2
  ret i32 %r
}

define i32 @unscoped_call_then_load(ptr %p) {
  call void @effect()
  %r = load i32, ptr %p, !alias.scope !2
  ret i32 %r
}

; A callee writes through a `noalias` pointer only once that has escaped.
; check: @reload => @reuse -> proved
; check: @reload_aliased => @reload -> fails
; check: @reload_kept => @reuse_kept -> fails
; check: @reload_stored => @reuse_stored -> fails
define i32 @reload(ptr noalias %p) {
  store i32 1, ptr %p
  call void @effect()
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @reuse(ptr %p) {
  store i32 1, ptr %p
  call void @effect()
  ret i32 1
}

define i32 @reload_aliased(ptr %p) {
  store i32 1, ptr %p
  call void @effect()
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @reload_kept(ptr noalias %p) {
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @effect()
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @reuse_kept(ptr noalias %p) {
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @effect()
  ret i32 1
}

@slot = global ptr null

define i32 @reload_stored(ptr noalias %p) {
  store ptr %p, ptr @slot
  store i32 1, ptr %p
  call void @effect()
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @reuse_stored(ptr noalias %p) {
  store ptr %p, ptr @slot
  store i32 1, ptr %p
  call void @effect()
  ret i32 1
}

; A callee that is only lent the pointer, or only told its address, cannot use it later.
declare void @note(ptr captures(address)) nofree nounwind willreturn memory(inaccessiblemem: readwrite)

; check: @reload_noted => @reuse_noted -> proved
define i32 @reload_noted(ptr noalias %p) {
  call void @note(ptr %p)
  store i32 1, ptr %p
  call void @effect()
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @reuse_noted(ptr %p) {
  call void @note(ptr %p)
  store i32 1, ptr %p
  call void @effect()
  ret i32 1
}

; A pointer that is made from the address is based on the argument.
; run: @through_address(@a) -> {2}
define i32 @through_address(ptr noalias %p) {
  %address = ptrtoint ptr %p to i64
  %q = inttoptr i64 %address to ptr
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

; One that is made from another pointer's address is not.
; run: @through_other_address(@a, @a) -> {ub}
; check: @through_other_address => @through_other -> refines
define i32 @through_other_address(ptr noalias %p, ptr %other) {
  %address = ptrtoint ptr %other to i64
  %q = inttoptr i64 %address to ptr
  store i32 1, ptr %p
  %r = load i32, ptr %q
  ret i32 %r
}

define i32 @through_other(ptr noalias %p, ptr %other) {
  %address = ptrtoint ptr %other to i64
  %q = inttoptr i64 %address to ptr
  %r = load i32, ptr %q
  store i32 1, ptr %p
  ret i32 %r
}

; The address may also be taken by loading the pointer's bytes.
; run: @through_bytes(@a) -> {2}
define i32 @through_bytes(ptr noalias %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %bytes = load i64, ptr %slot
  %flipped = xor i64 %bytes, -1
  %address = xor i64 %flipped, -1
  %q = inttoptr i64 %address to ptr
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

; run: @pass_either() -> {1, ub}
define i32 @pass_either() {
  %c = freeze i1 poison
  %p = select i1 %c, ptr @a, ptr @b
  %r = call i32 @write_both(ptr %p, ptr @a)
  ret i32 %r
}

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"scope"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"another scope"}
!4 = !{!3}
