; LangRef, "Function Attributes" and "Parameter Attributes": the memory that a declared function may reach.

@word = global i32 0
@other = global i32 0
@constant = constant i32 5

declare void @effect()
declare void @spare() nofree
declare void @hidden() memory(inaccessiblemem: readwrite)
declare void @keep(ptr)
declare void @update(ptr captures(none)) memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @reader(ptr readonly captures(none)) memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @writer(ptr captures(none)) memory(argmem: write, inaccessiblemem: readwrite)
declare void @keep_for_reading(ptr readonly captures(address, read_provenance))
declare void @by_value(ptr byval(i32))

; It writes through an argument only what that points into, and only where it may.
; check: @reload_updated => @forward_updated -> fails
; check: @reload_other => @forward_other -> proved
; check: @reload_read => @forward_read -> proved
; check: @reload_constant => @fold_constant -> proved
define i32 @reload_updated() {
  store i32 1, ptr @word
  call void @update(ptr @word)
  %r = load i32, ptr @word
  ret i32 %r
}

define i32 @forward_updated() {
  store i32 1, ptr @word
  call void @update(ptr @word)
  ret i32 1
}

define i32 @reload_other() {
  store i32 1, ptr @other
  call void @update(ptr @word)
  %r = load i32, ptr @other
  ret i32 %r
}

define i32 @forward_other() {
  store i32 1, ptr @other
  call void @update(ptr @word)
  ret i32 1
}

define i32 @reload_read(ptr %p) {
  store i32 1, ptr %p
  call void @reader(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward_read(ptr %p) {
  store i32 1, ptr %p
  call void @reader(ptr %p)
  ret i32 1
}

define i32 @reload_constant() {
  call void @update(ptr @constant)
  %r = load i32, ptr @constant
  ret i32 %r
}

define i32 @fold_constant() {
  call void @update(ptr @constant)
  ret i32 5
}

; A store is dead before a callee that cannot read it.
; check: @store_for_reader => @store_after_reader -> fails
; check: @store_for_writer => @store_after_writer -> proved
define void @store_for_reader() {
  store i32 1, ptr @word
  call void @reader(ptr @word)
  store i32 2, ptr @word
  ret void
}

define void @store_after_reader() {
  call void @reader(ptr @word)
  store i32 2, ptr @word
  ret void
}

define void @store_for_writer() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @writer(ptr %p)
  ret void
}

define void @store_after_writer() {
  %p = alloca i32
  call void @writer(ptr %p)
  ret void
}

; check: @show_one => @show_two -> fails
; check: @show_kept => @show_kept_nothing -> fails
; check: @hide_kept => @hide_kept_nothing -> proved
; check: @hide_lent => @hide_lent_nothing -> proved
define void @show_one() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @reader(ptr %p)
  ret void
}

define void @show_two() {
  %p = alloca i32
  store i32 2, ptr %p
  call void @reader(ptr %p)
  ret void
}

define void @show_kept() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @effect()
  ret void
}

define void @show_kept_nothing() {
  %p = alloca i32
  call void @keep(ptr %p)
  call void @effect()
  ret void
}

define void @hide_kept() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @hidden()
  ret void
}

define void @hide_kept_nothing() {
  %p = alloca i32
  call void @keep(ptr %p)
  call void @hidden()
  ret void
}

define void @hide_lent() {
  %p = alloca i32
  call void @update(ptr %p)
  store i32 1, ptr %p
  call void @keep(ptr null)
  ret void
}

define void @hide_lent_nothing() {
  %p = alloca i32
  call void @update(ptr %p)
  call void @keep(ptr null)
  ret void
}

; check: @reload_kept_hidden => @forward_kept_hidden -> proved
; check: @reload_kept_for_reading => @forward_kept_for_reading -> proved
; check: @reload_kept_twice => @forward_kept_twice -> fails
define i32 @reload_kept_hidden() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @hidden()
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward_kept_hidden() {
  %p = alloca i32
  call void @keep(ptr %p)
  call void @hidden()
  ret i32 1
}

define i32 @reload_kept_for_reading() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @keep_for_reading(ptr %p)
  call void @effect()
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward_kept_for_reading() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @keep_for_reading(ptr %p)
  call void @effect()
  ret i32 1
}

define i32 @reload_kept_twice() {
  %p = alloca i32
  call void @keep(ptr %p)
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @effect()
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward_kept_twice() {
  %p = alloca i32
  call void @keep(ptr %p)
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @effect()
  ret i32 1
}

; A call on one path does nothing on the other.
; check: @update_if => @update_if_forwarded -> proved
define i32 @update_if(i1 noundef %c) {
  %p = alloca i32
  store i32 1, ptr %p
  br i1 %c, label %call, label %end
call:
  call void @keep(ptr %p)
  br label %end
end:
  call void @effect()
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @update_if_forwarded(i1 noundef %c) {
  %p = alloca i32
  store i32 1, ptr %p
  br i1 %c, label %call, label %end
call:
  call void @keep(ptr %p)
  br label %end
end:
  call void @effect()
  %x = load i32, ptr %p
  %r = select i1 %c, i32 %x, i32 1
  ret i32 %r
}

; `byval` gives it a copy, which it can read.
; check: @reload_copied => @forward_copied -> proved
; check: @forward_copied => @copy_another -> fails
define i32 @reload_copied() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @by_value(ptr byval(i32) %p)
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward_copied() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @by_value(ptr byval(i32) %p)
  ret i32 1
}

define i32 @copy_another() {
  %p = alloca i32
  store i32 2, ptr %p
  call void @by_value(ptr byval(i32) %p)
  ret i32 1
}

; It may free memory, unless it is `nofree` or the pointer is claimed dereferenceable.
; check: @load_before => @load_after -> fails
; check: @dereferenceable_before => @load_after -> proved
; check: @dereferenceable_before => @load_other_after -> fails
; check: @load_before => @dereferenceable_before -> fails
; check: @load_before_spare => @load_after_spare -> proved
; check: @load_before_update => @load_after_update -> fails
; check: @dereferenceable_before_update => @load_after_update -> proved
define void @load_before(ptr %p, ptr %q) {
  %x = load i8, ptr %p
  call void @effect()
  ret void
}

define void @dereferenceable_before(ptr dereferenceable(1) %p, ptr %q) {
  %y = load i8, ptr %q
  call void @effect()
  ret void
}

define void @load_after(ptr %p, ptr %q) {
  call void @effect()
  %x = load i8, ptr %p
  ret void
}

define void @load_other_after(ptr %p, ptr %q) {
  call void @effect()
  %y = load i8, ptr %q
  ret void
}

define void @load_before_spare(ptr %p) {
  %x = load i8, ptr %p
  call void @spare()
  ret void
}

define void @load_after_spare(ptr %p) {
  call void @spare()
  %x = load i8, ptr %p
  ret void
}

define void @load_before_update(ptr %p) {
  %x = load i8, ptr %p
  call void @update(ptr %p)
  ret void
}

define void @dereferenceable_before_update(ptr dereferenceable(1) %p) {
  call void @update(ptr %p)
  ret void
}

define void @load_after_update(ptr %p) {
  call void @update(ptr %p)
  %x = load i8, ptr %p
  ret void
}

; A target may claim what the source has shown by a load. A claim on a result lasts too.
declare ptr @get()

; check: @load_before => @load_before_claimed -> proved
; check: @fetch => @fetch_and_load -> proved
define void @load_before_claimed(ptr dereferenceable(1) %p, ptr %q) {
  call void @effect()
  ret void
}

define void @fetch() {
  %p = call dereferenceable(1) ptr @get()
  call void @effect()
  ret void
}

define void @fetch_and_load() {
  %p = call ptr @get()
  call void @effect()
  %x = load i8, ptr %p
  ret void
}

; A callee has UB on a pointer that gives access to nothing, if it would use a valid one.
; check: @pass_address => @pass_pointer -> refines
; check: @pass_null => @pass_null_and_trap -> fails
define void @pass_address() {
  call void @update(ptr getelementptr (i8, ptr null, i64 ptrtoint (ptr @word to i64)))
  ret void
}

define void @pass_pointer() {
  call void @update(ptr @word)
  ret void
}

define void @pass_null() {
  call void @update(ptr null)
  ret void
}

define void @pass_null_and_trap() {
  call void @update(ptr null)
  call void @llvm.trap()
  ret void
}

; It cannot write a dead `alloca`, or free a global.
; check: @update_dead => @update_dead_poison -> proved
; check: @update_global => @update_global_and_load -> proved
define i8 @update_dead() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @update(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @update_dead_poison() {
  %x = call i8 @update_dead()
  ret i8 poison
}

define void @update_global() {
  call void @update(ptr @word)
  ret void
}

define void @update_global_and_load() {
  call void @update(ptr @word)
  %x = load i32, ptr @word
  ret void
}
