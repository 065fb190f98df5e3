; A target makes the source's calls, in order, with arguments that refine the source's.

@hi = constant [3 x i8] c"hi\00"

declare void @effect(i32)
declare void @returns() nounwind willreturn
declare void @use(ptr)
declare i32 @putchar(i32)

; check: @call_in_each_arm => @call_with_select -> proved
; check: @call_with_select => @call_in_each_arm -> proved
; check: @call_in_each_arm => @call_with_swapped -> fails
define void @call_in_each_arm(i1 noundef %c) {
  br i1 %c, label %yes, label %no
yes:
  call void @effect(i32 1)
  ret void
no:
  call void @effect(i32 2)
  ret void
}

define void @call_with_select(i1 noundef %c) {
  %x = select i1 %c, i32 1, i32 2
  call void @effect(i32 %x)
  ret void
}

define void @call_with_swapped(i1 noundef %c) {
  %x = select i1 %c, i32 2, i32 1
  call void @effect(i32 %x)
  ret void
}

; Undefined behaviour reaches back past a call that must return, and past output on another path.
; check: @call_then_ub => @ub -> proved
; check: @print_or_ub => @print_always -> proved
; check: @print_then_maybe_ub => @print_other_if -> fails
define void @call_then_ub(i1 noundef %c) {
  call void @returns()
  unreachable
}

define void @ub(i1 noundef %c) {
  unreachable
}

define void @print_or_ub(i1 noundef %c) {
  br i1 %c, label %print, label %ub
print:
  call i32 @putchar(i32 65)
  ret void
ub:
  unreachable
}

define void @print_always(i1 noundef %c) {
  %x = select i1 %c, i32 65, i32 66
  call i32 @putchar(i32 %x)
  ret void
}

define void @print_then_maybe_ub(i1 noundef %c) {
  call i32 @putchar(i32 65)
  call void @llvm.assume(i1 %c)
  ret void
}

define void @print_other_if(i1 noundef %c) {
  call void @print_always(i1 %c)
  ret void
}

; check: @pass_integer => @pass_float -> fails
define void @pass_integer(ptr %f) {
  call void %f(i32 0)
  ret void
}

define void @pass_float(ptr %f) {
  call void %f(float 0.0)
  ret void
}

; A pointer argument is its address and its provenance.
; check: @pass_first => @pass_second -> fails
define void @pass_first(ptr noundef %p, ptr noundef %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  call void @use(ptr %p)
  ret void
}

define void @pass_second(ptr noundef %p, ptr noundef %q) {
  call void @use(ptr %q)
  ret void
}

; LLVM passes a constant in place of a copy that is only read, which the callee could tell by its address.
declare void @inspect(ptr readonly captures(none))

; check: @show_copy => @show_constant -> inconclusive
; check: @show_copy => @show_other_copy -> fails
define void @show_copy() {
  %p = alloca [3 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @hi, i64 3, i1 false)
  call void @inspect(ptr %p)
  ret void
}

define void @show_constant() {
  call void @inspect(ptr @hi)
  ret void
}

define void @show_other_copy() {
  %p = alloca [3 x i8]
  store i8 0, ptr %p
  call void @inspect(ptr %p)
  ret void
}

; A callee that may write or keep the pointer must get the same one.
declare void @update(ptr captures(none))
declare void @keep(ptr readonly)

; check: @update_local => @update_constant -> fails
; check: @keep_local => @keep_constant -> fails
define void @update_local() {
  %p = alloca [3 x i8]
  call void @update(ptr %p)
  ret void
}

define void @update_constant() {
  call void @update(ptr @hi)
  ret void
}

define void @keep_local() {
  %p = alloca [3 x i8]
  call void @keep(ptr %p)
  ret void
}

define void @keep_constant() {
  call void @keep(ptr @hi)
  ret void
}

declare void @returns_from(i32) nounwind willreturn

; check: @one_then_ub => @two -> proved
define void @one_then_ub() {
  call void @returns_from(i32 1)
  unreachable
}

define void @two() {
  call void @returns_from(i32 2)
  ret void
}

; A callee that does not use a pointer may still keep it for another.
declare void @stash(ptr readnone)

; check: @stash_pointer => @stash_address -> fails
; check: @stash_first_again => @stash_second_again -> fails
; check: @stash_first_again => @stash_second_again [provenance=none] -> fails
define void @stash_pointer(ptr noundef %p) {
  call void @stash(ptr %p)
  ret void
}

define void @stash_address(ptr noundef %p) {
  %address = ptrtoaddr ptr %p to i64
  %bare = getelementptr i8, ptr null, i64 %address
  call void @stash(ptr %bare)
  ret void
}

define void @stash_first_again() {
  %a = alloca i8
  %b = alloca i8
  call void @stash(ptr %a)
  call void @stash(ptr %b)
  call void @stash(ptr %a)
  ret void
}

define void @stash_second_again() {
  %a = alloca i8
  %b = alloca i8
  call void @stash(ptr %a)
  call void @stash(ptr %b)
  call void @stash(ptr %b)
  ret void
}

; Without provenance, two blocks are still told apart by their addresses.
declare void @use_two(ptr, ptr)

; check: @pass_one_twice => @pass_two [provenance=none] -> fails
define void @pass_one_twice() {
  %a = alloca i8
  call void @use_two(ptr %a, ptr %a)
  ret void
}

define void @pass_two() {
  %a = alloca i8
  %b = alloca i8
  call void @use_two(ptr %a, ptr %b)
  ret void
}
