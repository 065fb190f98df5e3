; The memory that the caller or a callee can see holds, byte by byte, what the source's does.

@slot = global ptr null
@array = global [1000 x i8] zeroinitializer

declare void @use(ptr)
declare void @effect()
declare ptr @_Znwm(i64)

; check: @clear => @clear_in_halves -> proved
; check: @clear => @clear_all_but_last -> fails
define void @clear() {
  call void @llvm.memset.p0.i64(ptr @array, i8 0, i64 1000, i1 false)
  ret void
}

define void @clear_in_halves() {
  call void @llvm.memset.p0.i64(ptr @array, i8 0, i64 500, i1 false)
  call void @llvm.memset.p0.i64(ptr getelementptr (i8, ptr @array, i64 500), i8 0, i64 500, i1 false)
  ret void
}

define void @clear_all_but_last() {
  call void @llvm.memset.p0.i64(ptr @array, i8 0, i64 999, i1 false)
  ret void
}

; check: @show_large => @show_large_in_order -> proved
; check: @show_large => @show_large_uncleared -> fails
; check: @show_large => @show_smaller -> fails
define void @show_large() {
  %p = alloca [100 x i8]
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 100, i1 false)
  store i8 1, ptr %p
  call void @use(ptr %p)
  ret void
}

define void @show_large_in_order() {
  %p = alloca [200 x i8]
  store i8 1, ptr %p
  %rest = getelementptr i8, ptr %p, i64 1
  call void @llvm.memset.p0.i64(ptr %rest, i8 0, i64 99, i1 false)
  %beyond = getelementptr i8, ptr %p, i64 150
  store i8 poison, ptr %beyond
  call void @use(ptr %p)
  ret void
}

define void @show_large_uncleared() {
  %p = alloca [100 x i8]
  store i8 1, ptr %p
  call void @use(ptr %p)
  ret void
}

define void @show_smaller() {
  %p = alloca [99 x i8]
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 99, i1 false)
  store i8 1, ptr %p
  call void @use(ptr %p)
  ret void
}

declare ptr @calloc(i64, i64)
declare ptr @malloc(i64)

; check: @zeroed => @unzeroed -> fails
define ptr @zeroed() {
  %r = call ptr @calloc(i64 1, i64 100)
  ret ptr %r
}

define ptr @unzeroed() {
  %r = call ptr @malloc(i64 100)
  ret ptr %r
}

; An allocation may live longer than in the source, and not shorter.
; check: @end_early => @end_late -> proved
; check: @end_late => @end_early -> fails
define void @end_early() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @use(ptr %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @effect()
  ret void
}

define void @end_late() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @use(ptr %p)
  call void @effect()
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

; check: @show_either => @show_chosen -> proved
define void @show_either(i1 noundef %c) {
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  store i8 2, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  call void @use(ptr %p)
  ret void
}

define void @show_chosen(i1 noundef %c) {
  %a = alloca i8
  %b = alloca i8
  store i8 2, ptr %a
  store i8 1, ptr %b
  %p = select i1 %c, ptr %b, ptr %a
  call void @use(ptr %p)
  ret void
}

; A stored pointer keeps its provenance, in each of its bytes.
; check: @store_pointer => @store_address -> fails
; check: @store_address => @store_pointer -> proved
; check: @store_most_of_pointer => @store_most_of_address -> fails
; check: @store_number => @store_pointer -> proved
define void @store_pointer(ptr noundef %p) {
  store ptr %p, ptr @slot
  ret void
}

define void @store_address(ptr noundef %p) {
  %address = ptrtoaddr ptr %p to i64
  %bare = getelementptr i8, ptr null, i64 %address
  store ptr %bare, ptr @slot
  ret void
}

define void @store_number(ptr noundef %p) {
  %address = ptrtoaddr ptr %p to i64
  store i64 %address, ptr @slot
  ret void
}

define void @store_most_of_pointer(ptr noundef %p) {
  store ptr %p, ptr @slot
  store i8 0, ptr @slot
  ret void
}

define void @store_most_of_address(ptr noundef %p) {
  call void @store_address(ptr %p)
  store i8 0, ptr @slot
  ret void
}

; check: @store_new => @store_new_later -> proved
; check: @store_new => @store_new_next -> fails
define void @store_new() {
  %p = call ptr @_Znwm(i64 2)
  store i8 1, ptr %p
  store ptr %p, ptr @slot
  ret void
}

define void @store_new_later() {
  %p = call ptr @_Znwm(i64 2)
  store ptr %p, ptr @slot
  store i8 1, ptr %p
  ret void
}

define void @store_new_next() {
  %p = call ptr @_Znwm(i64 2)
  store i8 1, ptr %p
  %next = getelementptr i8, ptr %p, i64 1
  store ptr %next, ptr @slot
  ret void
}

; check: @store_new => @store_new_as_integer -> refines
define void @store_new_as_integer() {
  %p = call ptr @_Znwm(i64 2)
  store i8 1, ptr %p
  %address = ptrtoint ptr %p to i64
  store i64 %address, ptr @slot
  ret void
}

; A range of any length is compared at every byte, on every input on which the source is defined.
; check: @clear_all => @rarely_clear_less -> fails
; check: @clear_unless_rare => @rarely_clear_less -> proved
define i1 @is_rare(i32 %x) {
  %hash = mul i32 %x, 77
  %r = icmp eq i32 %hash, 123456789
  ret i1 %r
}

define void @clear_all(i32 noundef %x) {
  call void @clear()
  ret void
}

define void @clear_unless_rare(i32 noundef %x) {
  %rare = call i1 @is_rare(i32 %x)
  %usual = xor i1 %rare, true
  call void @llvm.assume(i1 %usual)
  call void @clear()
  ret void
}

define void @rarely_clear_less(i32 noundef %x) {
  %rare = call i1 @is_rare(i32 %x)
  %length = select i1 %rare, i64 999, i64 1000
  call void @llvm.memset.p0.i64(ptr @array, i8 0, i64 %length, i1 false)
  ret void
}

; What depends on undef may be another value each time that it is seen.
declare void @observe() memory(read, inaccessiblemem: readwrite)

; check: @show_undef_bit => @show_zero_then_one -> proved
define void @show_undef_bit() {
  %bit = and i8 undef, 1
  store i8 %bit, ptr @array
  call void @observe()
  ret void
}

define void @show_zero_then_one() {
  store i8 0, ptr @array
  call void @observe()
  store i8 1, ptr @array
  ret void
}

; check: @publish_and_give_address => @publish_and_give -> proved
define ptr @publish_and_give() {
  %r = call ptr @_Znwm(i64 2)
  store ptr %r, ptr @slot
  ret ptr %r
}

define ptr @publish_and_give_address() {
  %p = call ptr @publish_and_give()
  %address = ptrtoaddr ptr %p to i64
  %r = getelementptr i8, ptr null, i64 %address
  ret ptr %r
}
