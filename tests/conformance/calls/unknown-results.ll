; LangRef, "Function Attributes" and "Parameter Attributes": what a declared function gives back.

@word = global i32 0

declare void @effect() nounwind willreturn
declare void @not_hidden() nounwind willreturn memory(readwrite, inaccessiblemem: none, errnomem: none)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @total(i32) memory(none) nounwind willreturn speculatable
declare i32 @partial(i32) memory(none) nounwind
declare i32 @peek(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare i32 @observe() memory(read) nounwind willreturn
declare i32 @state() memory(inaccessiblemem: read) nounwind willreturn
declare void @keep(ptr) nounwind willreturn

; A call without effects may be dropped if it returns, and added if it is `speculatable`.
; check: @call_pure => @nothing -> proved
; check: @call_partial => @nothing -> fails
; check: @nothing => @call_pure -> fails
; check: @nothing => @call_total -> proved
define void @nothing() {
  ret void
}

define void @call_pure() {
  %x = call i32 @pure(i32 1)
  ret void
}

define void @call_total() {
  %x = call i32 @total(i32 1)
  ret void
}

define void @call_partial() {
  %x = call i32 @partial(i32 1)
  ret void
}

; The attributes may stand at the call.
declare i32 @unmarked(i32)

; check: @call_marked => @nothing -> proved
define void @call_marked() {
  %x = call i32 @unmarked(i32 1) memory(none) nounwind willreturn
  ret void
}

; A call with poison is refined by one with any value.
; check: @total_of_poison => @total_of_one -> proved
; check: @total_of_one => @total_of_poison -> fails
; check: @total_of_zero => @total_of_poison -> fails
define i32 @total_of_poison() {
  %r = call i32 @total(i32 poison)
  ret i32 %r
}

define i32 @total_of_zero() {
  %r = call i32 @total(i32 0)
  ret i32 %r
}

define i32 @total_of_one() {
  %r = call i32 @total(i32 1)
  ret i32 %r
}

; The result depends on the memory that it can read, and on no other.
; check: @peek_after_store => @peek_before_store -> fails
; check: @peek_one => @peek_two -> fails
; check: @peek_one => @peek_one_after_store -> proved
; check: @peek_either => @peek_one -> fails
define i32 @peek_after_store(ptr %p) {
  store i32 1, ptr %p
  %r = call i32 @peek(ptr %p)
  ret i32 %r
}

define i32 @peek_before_store(ptr %p) {
  %r = call i32 @peek(ptr %p)
  store i32 1, ptr %p
  ret i32 %r
}

define i32 @peek_one(i1 noundef %c) {
  %p = alloca i32
  store i32 1, ptr %p
  %r = call i32 @peek(ptr %p)
  store i32 3, ptr @word
  ret i32 %r
}

define i32 @peek_two(i1 noundef %c) {
  %p = alloca i32
  store i32 2, ptr %p
  %r = call i32 @peek(ptr %p)
  store i32 3, ptr @word
  ret i32 %r
}

define i32 @peek_one_after_store(i1 noundef %c) {
  %p = alloca i32
  store i32 1, ptr %p
  store i32 3, ptr @word
  %r = call i32 @peek(ptr %p)
  ret i32 %r
}

define i32 @peek_either(i1 noundef %c) {
  %p = alloca i32
  %q = alloca i32
  store i32 1, ptr %p
  store i32 2, ptr %q
  %either = select i1 %c, ptr %p, ptr %q
  %r = call i32 @peek(ptr %either)
  store i32 3, ptr @word
  ret i32 %r
}

; Even where it differs on one input only.
; check: @peek_stored => @peek_almost -> fails
; check: @peek_local => @peek_local_almost -> fails
; check: @observe_stored => @observe_almost -> fails
define i32 @almost(i32 %x) {
  %is = icmp eq i32 %x, 123456789
  %r = select i1 %is, i32 0, i32 %x
  ret i32 %r
}

define i32 @peek_stored(i32 noundef %x) {
  store i32 %x, ptr @word
  %r = call i32 @peek(ptr @word)
  store i32 0, ptr @word
  ret i32 %r
}

define i32 @peek_almost(i32 noundef %x) {
  %y = call i32 @almost(i32 %x)
  %r = call i32 @peek_stored(i32 %y)
  ret i32 %r
}

define i32 @peek_local(i32 noundef %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %r = call i32 @peek(ptr %p)
  ret i32 %r
}

define i32 @peek_local_almost(i32 noundef %x) {
  %y = call i32 @almost(i32 %x)
  %r = call i32 @peek_local(i32 %y)
  ret i32 %r
}

define i32 @observe_stored(i32 noundef %x) {
  store i32 %x, ptr @word
  %r = call i32 @observe()
  store i32 0, ptr @word
  ret i32 %r
}

define i32 @observe_almost(i32 noundef %x) {
  %y = call i32 @almost(i32 %x)
  %r = call i32 @observe_stored(i32 %y)
  ret i32 %r
}

; check: @pure_after_store => @pure_before_store -> proved
; check: @pure_after_store => @pure_of_another -> fails
; check: @observe_after_kept => @observe_before_kept -> tested
define i32 @pure_after_store() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr %p
  store i32 1, ptr @word
  %r = call i32 @pure(i32 1)
  ret i32 %r
}

define i32 @pure_before_store() {
  %p = alloca i32
  call void @keep(ptr %p)
  %r = call i32 @pure(i32 1)
  store i32 1, ptr %p
  store i32 1, ptr @word
  ret i32 %r
}

define i32 @pure_of_another() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr @word
  %r = call i32 @pure(i32 2)
  ret i32 %r
}

define i32 @observe_after_kept() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr %p
  %r = call i32 @observe()
  ret i32 %r
}

define i32 @observe_before_kept() {
  %p = alloca i32
  call void @keep(ptr %p)
  %r = call i32 @observe()
  store i32 1, ptr %p
  ret i32 %r
}

; check: @state_after => @state_before -> fails
; check: @state_after_not_hidden => @state_before_not_hidden -> proved
define i32 @state_after() {
  call void @effect()
  %r = call i32 @state()
  ret i32 %r
}

define i32 @state_before() {
  %r = call i32 @state()
  call void @effect()
  ret i32 %r
}

define i32 @state_after_not_hidden() {
  call void @not_hidden()
  %r = call i32 @state()
  ret i32 %r
}

define i32 @state_before_not_hidden() {
  %r = call i32 @state()
  call void @not_hidden()
  ret i32 %r
}

; A result may be poison, unless it is `noundef`.
declare i32 @number()
declare noundef i32 @defined_number()

; check: @frozen => @unfrozen -> fails
; check: @frozen_noundef => @unfrozen_noundef -> proved
define i32 @frozen() {
  %x = call i32 @number()
  %r = freeze i32 %x
  ret i32 %r
}

define i32 @unfrozen() {
  %r = call i32 @number()
  ret i32 %r
}

define i32 @frozen_noundef() {
  %x = call i32 @defined_number()
  %r = freeze i32 %x
  ret i32 %r
}

define i32 @unfrozen_noundef() {
  %r = call i32 @defined_number()
  ret i32 %r
}

declare i32 @same(i32 returned)

; check: @use_result => @use_argument -> proved
; check: @use_argument => @use_result -> proved
define i32 @use_result(i32 noundef %x) {
  %r = call i32 @same(i32 %x)
  ret i32 %r
}

define i32 @use_argument(i32 noundef %x) {
  %y = call i32 @same(i32 %x)
  ret i32 %x
}

; A `noreturn` callee either stops or unwinds.
declare void @fatal() noreturn

; check: @die => @die_unreachable -> proved
; check: @die => @die_nounwind -> fails
; check: @die_nounwind => @nothing -> fails
define void @die() {
  call void @fatal()
  ret void
}

define void @die_unreachable() {
  call void @fatal()
  unreachable
}

define void @die_nounwind() nounwind {
  call void @fatal()
  ret void
}

; It may return a pointer that it was given, if it may capture it.
declare ptr @pick(ptr captures(ret: address, provenance)) nounwind willreturn
declare ptr @unrelated(ptr captures(none)) nounwind willreturn

; check: @is_given => @never_given -> fails
; check: @write_through_result => @forward_past_result -> fails
; check: @write_through_other => @forward_past_other -> proved
define i1 @is_given() {
  %p = alloca i32
  %q = call ptr @pick(ptr %p)
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

define i1 @never_given() {
  %p = alloca i32
  %q = call ptr @pick(ptr %p)
  ret i1 false
}

define i32 @write_through_result() {
  %p = alloca i32
  %q = call ptr @pick(ptr %p)
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward_past_result() {
  %p = alloca i32
  %q = call ptr @pick(ptr %p)
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i32 @write_through_other() {
  %p = alloca i32
  %q = call ptr @unrelated(ptr %p)
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward_past_other() {
  %p = alloca i32
  %q = call ptr @unrelated(ptr %p)
  store i32 2, ptr %q
  ret i32 1
}

; A `noalias` result is null or a new allocation, of the size that `allocsize` gives.
declare noalias noundef ptr @new(i64, i64) allocsize(0, 1) nounwind willreturn

; check: @write_new => @forward_new -> proved
; check: @is_null => @never_null -> fails
; check: @new_bytes => @read_last -> proved
; check: @new_bytes => @read_past -> fails
define i32 @write_new() {
  %p = call ptr @new(i64 2, i64 3)
  store i32 1, ptr @word
  store i32 2, ptr %p
  %r = load i32, ptr @word
  ret i32 %r
}

define i32 @forward_new() {
  %p = call ptr @new(i64 2, i64 3)
  store i32 1, ptr @word
  ret i32 1
}

define i1 @is_null() {
  %p = call ptr @new(i64 2, i64 3)
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @never_null() {
  %p = call ptr @new(i64 2, i64 3)
  ret i1 false
}

define void @new_bytes() {
  %p = call nonnull noundef ptr @new(i64 2, i64 3)
  ret void
}

define void @read_last() {
  %p = call ptr @new(i64 2, i64 3)
  %q = getelementptr i8, ptr %p, i64 5
  %x = load i8, ptr %q
  ret void
}

define void @read_past() {
  %p = call ptr @new(i64 2, i64 3)
  %q = getelementptr i8, ptr %p, i64 6
  %x = load i8, ptr %q
  ret void
}

declare noundef ptr @pointer() nounwind willreturn

; check: @get => @get_noalias -> fails
; check: @get_noalias => @get -> proved
; check: @get_null => @get_null_noalias -> proved
define void @get() {
  %p = call ptr @pointer()
  ret void
}

define void @get_noalias() {
  %p = call noalias ptr @pointer()
  ret void
}

define void @get_null() {
  %p = call ptr @pointer()
  %null = icmp eq ptr %p, null
  call void @llvm.assume(i1 %null)
  ret void
}

define void @get_null_noalias() {
  %p = call noalias ptr @pointer()
  ret void
}

declare i32 @total_of_pointer(ptr) memory(none) nounwind willreturn speculatable

; check: @nothing => @call_total_of_pointer -> proved
define void @call_total_of_pointer() {
  %x = call i32 @total_of_pointer(ptr @word)
  ret void
}

; A callee may give anything where it reads poison, so what it gives for a value is not refuted.
; check: @peek_poison => @peek_value -> tested
define i32 @peek_poison() {
  %p = alloca i32
  store i32 poison, ptr %p
  %r = call i32 @peek(ptr %p)
  ret i32 %r
}

define i32 @peek_value() {
  %r = call i32 @peek_local(i32 1)
  ret i32 %r
}

; check: @peek_first => @peek_almost_first -> fails
define i32 @peek_one_of(i1 %first) {
  %p = alloca i32
  %q = alloca i32
  store i32 1, ptr %p
  store i32 2, ptr %q
  %either = select i1 %first, ptr %p, ptr %q
  %r = call i32 @peek(ptr %either)
  ret i32 %r
}

define i32 @peek_first(i32 noundef %x) {
  %first = icmp ne i32 %x, 123456789
  %r = call i32 @peek_one_of(i1 %first)
  ret i32 %r
}

define i32 @peek_almost_first(i32 noundef %x) {
  %first = icmp ne i32 %x, 987654321
  %r = call i32 @peek_one_of(i1 %first)
  ret i32 %r
}
