; The allocators of ISO C and C++, and LangRef, "Function Attributes": `allockind`.

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare ptr @aligned_alloc(i64, i64)
declare void @free(ptr)
declare ptr @_Znwm(i64)
declare ptr @_ZnwmRKSt9nothrow_t(i64, ptr)
declare ptr @_ZnwmSt11align_val_t(i64, i64)
declare void @_ZdlPv(ptr)

; The contents move to the new allocation.
; run: @grow(0) -> {7, -1}
; run: @grow(2) -> {ub, -1}
define i8 @grow(i64 %i) {
  %old = call ptr @malloc(i64 1)
  %no_old = icmp eq ptr %old, null
  br i1 %no_old, label %none, label %grow
grow:
  store i8 7, ptr %old
  %p = call ptr @realloc(ptr %old, i64 2)
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %none, label %some
none:
  ret i8 -1
some:
  %q = getelementptr i8, ptr %p, i64 %i
  %r = load i8, ptr %q
  ret i8 %r
}

; run: @low_bits_aligned() -> {0}
; run: @low_bits_of_new() -> {0}
define i64 @low_bits_aligned() {
  %p = call ptr @aligned_alloc(i64 64, i64 128)
  %address = ptrtoint ptr %p to i64
  %r = and i64 %address, 63
  ret i64 %r
}

define i64 @low_bits_of_new() {
  %p = call ptr @_ZnwmSt11align_val_t(i64 1, i64 64)
  store i8 1, ptr %p
  %address = ptrtoint ptr %p to i64
  %r = and i64 %address, 63
  ret i64 %r
}

; The store fails only if the allocation does.
; run: @last_aligned() -> {void, ub}
define void @last_aligned() {
  %p = call ptr @aligned_alloc(i64 64, i64 128)
  %q = getelementptr i8, ptr %p, i64 127
  store i8 1, ptr %q
  ret void
}

; Only the `nothrow` form of `new` gives null.
; run: @new_is_null() -> {false}
; run: @nothrow_is_null() -> {true, false}
; run: @use_after_delete() -> {ub}
define i1 @new_is_null() {
  %p = call ptr @_Znwm(i64 1)
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @nothrow_is_null() {
  %tag = alloca i8
  %p = call ptr @_ZnwmRKSt9nothrow_t(i64 1, ptr %tag)
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define void @use_after_delete() {
  %p = call ptr @_Znwm(i64 1)
  call void @_ZdlPv(ptr %p)
  store i8 1, ptr %p
  ret void
}

; An allocation may be removed, since it may always succeed. It cannot be made to fail.
; check: @malloc_is_null => @false -> proved
; check: @malloc_is_null => @true -> fails
define i1 @malloc_is_null() {
  %p = call ptr @malloc(i64 1)
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @false() {
  ret i1 false
}

define i1 @true() {
  ret i1 true
}

; To free the caller's memory is an effect, which `nofree` and `memory(...)` forbid. To free null is none.
; check: @release => @nothing -> fails
; check: @nothing => @release -> fails
; check: @release => @release_nofree -> fails
; check: @release => @release_argument_nofree -> fails
; check: @write_and_release => @release -> proved
; run: @release_own() -> {void}
; run: @release_null() -> {void}
define void @nothing(ptr noundef %p) {
  ret void
}

define void @release(ptr noundef %p) {
  call void @free(ptr %p)
  ret void
}

define void @release_nofree(ptr noundef %p) nofree {
  call void @free(ptr %p)
  ret void
}

define void @release_argument_nofree(ptr noundef nofree %p) {
  call void @free(ptr %p)
  ret void
}

define void @write_and_release(ptr noundef %p) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}

define void @release_own() nofree {
  %p = call ptr @malloc(i64 1)
  call void @free(ptr %p)
  ret void
}

define void @release_null() memory(none) {
  call void @free(ptr null)
  ret void
}

declare ptr @take(i64) allockind("alloc,uninitialized") allocsize(0)
declare ptr @take_zeros(i64, i64) allockind("alloc,zeroed") allocsize(0, 1)
declare ptr @retake(ptr allocptr, i64) allockind("realloc") allocsize(1)
declare void @give_back(ptr allocptr) allockind("free")

; check: @through_own_heap => @seven -> proved
; check: @read_zeros => @zero -> proved
; check: @read_zeros => @seven -> fails
define i8 @through_own_heap() {
  %p = call ptr @take(i64 1)
  store i8 7, ptr %p
  %q = call ptr @retake(ptr %p, i64 2)
  %r = load i8, ptr %q
  call void @give_back(ptr %q)
  ret i8 %r
}

define i8 @read_zeros() {
  %p = call ptr @take_zeros(i64 2, i64 3)
  %q = getelementptr i8, ptr %p, i64 5
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @seven() {
  ret i8 7
}

define i8 @zero() {
  ret i8 0
}

; What does not return a pointer is no allocator.
declare i64 @take_handle(i64) allockind("alloc,zeroed") allocsize(0)

; check: @drop_handle => @zero -> fails
define i8 @drop_handle() {
  %handle = call i64 @take_handle(i64 1)
  ret i8 0
}

; A callee that only reads leaves the allocation to be freed.
declare void @inspect(ptr readonly captures(none)) nofree

; check: @inspect_and_release => @inspect_only -> fails
define void @inspect_and_release(ptr noundef %p) {
  call void @inspect(ptr %p)
  call void @free(ptr %p)
  ret void
}

define void @inspect_only(ptr noundef %p) {
  call void @inspect(ptr %p)
  ret void
}

; run: @oddly_aligned_is_null() -> {true}
define i1 @oddly_aligned_is_null() {
  %p = call ptr @aligned_alloc(i64 3, i64 3)
  %r = icmp eq ptr %p, null
  ret i1 %r
}
