; A function that is only declared may do all that its attributes allow.

@word = global i32 0

declare void @effect(i32)
declare void @keep(ptr)
declare void @borrow(ptr captures(none))
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @observe() memory(read) nounwind willreturn
declare i32 @personality(...)

; check: @one_two => @two_one -> fails
; check: @one_two => @one -> fails
; check: @one => @one_two -> fails
; check: @poison => @one -> refines
; check: @one => @poison -> fails
define void @one_two() {
  call void @effect(i32 1)
  call void @effect(i32 2)
  ret void
}

define void @two_one() {
  call void @effect(i32 2)
  call void @effect(i32 1)
  ret void
}

define void @one() {
  call void @effect(i32 1)
  ret void
}

define void @poison() {
  call void @effect(i32 poison)
  ret void
}

; The call may never return, so the division cannot come before it.
; check: @call_then_divide => @divide_then_call -> fails
; check: @divide_then_call => @call_then_divide -> refines
define i32 @call_then_divide(i32 %x) {
  call void @effect(i32 0)
  %r = udiv i32 1, %x
  ret i32 %r
}

define i32 @divide_then_call(i32 %x) {
  %r = udiv i32 1, %x
  call void @effect(i32 0)
  ret i32 %r
}

; check: @pure_twice => @zero -> refines
; check: @observe_around_a_store => @store_and_zero -> fails
define i32 @pure_twice(i32 noundef %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @zero(i32 noundef %x) {
  ret i32 0
}

define i32 @observe_around_a_store() {
  %a = call i32 @observe()
  store i32 1, ptr @word
  %b = call i32 @observe()
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @store_and_zero() {
  store i32 1, ptr @word
  ret i32 0
}

; It may read and write a global.
; check: @store_call_store => @call_store -> fails
define void @store_call_store() {
  store i32 1, ptr @word
  call void @effect(i32 0)
  store i32 2, ptr @word
  ret void
}

define void @call_store() {
  call void @effect(i32 0)
  store i32 2, ptr @word
  ret void
}

; It may write an allocation that has escaped, and no other.
; check: @reload_kept => @forward_kept -> fails
; check: @reload_borrowed => @forward_borrowed -> refines
define i32 @reload_kept() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @effect(i32 0)
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward_kept() {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @effect(i32 0)
  ret i32 1
}

define i32 @reload_borrowed() {
  %p = alloca i32
  call void @borrow(ptr %p)
  store i32 1, ptr %p
  call void @effect(i32 0)
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward_borrowed() {
  %p = alloca i32
  call void @borrow(ptr %p)
  call void @effect(i32 0)
  ret i32 1
}

; LangRef, "'invoke' Instruction", "'landingpad' Instruction" and "'resume' Instruction".
; check: @catch => @one -> fails
; check: @rethrow => @one -> refines
; check: @one => @never_unwinds -> fails
define void @catch() personality ptr @personality {
  invoke void @effect(i32 1) to label %end unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  br label %end
end:
  ret void
}

define void @rethrow() personality ptr @personality {
  invoke void @effect(i32 1) to label %end unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
end:
  ret void
}

define void @never_unwinds() nounwind {
  call void @effect(i32 1)
  ret void
}

; A pointer is whole while the call that may not capture it is still running.
; check: @pass_plainly => @pass_uncaptured -> refines
; check: @pass_plainly => @pass_another -> fails
declare void @glance(ptr captures(none))

define void @pass_plainly(ptr %p, ptr %q) {
  call void @glance(ptr %p)
  ret void
}

define void @pass_uncaptured(ptr captures(none) %p, ptr %q) {
  call void @glance(ptr captures(none) %p)
  ret void
}

define void @pass_another(ptr captures(none) %p, ptr %q) {
  call void @glance(ptr %q)
  ret void
}

; The callee may call back, unless it is declared not to.
; check: @call_out => @call_out_norecurse -> fails
define void @call_out() {
  call void @effect(i32 0)
  ret void
}

define void @call_out_norecurse() norecurse {
  call void @effect(i32 0)
  ret void
}

; A simpler input that calls for ever does not hide the one that fails.
; check: @serve => @serve_narrow -> fails
define i32 @serve(i32 noundef %n) {
entry:
  %small = icmp ult i32 %n, 70000
  br i1 %small, label %forever, label %done
forever:
  call void @effect(i32 %n)
  br label %forever
done:
  ret i32 %n
}

define i32 @serve_narrow(i32 noundef %n) {
entry:
  %small = icmp ult i32 %n, 70000
  br i1 %small, label %forever, label %done
forever:
  call void @effect(i32 %n)
  br label %forever
done:
  %is = icmp eq i32 %n, 123456789
  %r = select i1 %is, i32 0, i32 %n
  ret i32 %r
}

; A callee that would use a valid pointer has UB on the poison that it refines.
; check: @pass_poison => @pass_valid -> refines
; check: @pass_valid => @pass_poison -> fails
declare void @fill(ptr)

define void @pass_poison(ptr noundef %p) {
  call void @fill(ptr captures(none) poison)
  ret void
}

define void @pass_valid(ptr noundef %p) {
  call void @fill(ptr captures(none) %p)
  ret void
}

; A run that makes more calls than can be kept is cut short, and decides nothing.
; check: @serve => @serve_inverted -> refines
define i32 @serve_inverted(i32 noundef %n) {
entry:
  %large = icmp ugt i32 %n, 69999
  br i1 %large, label %done, label %forever
forever:
  call void @effect(i32 %n)
  br label %forever
done:
  ret i32 %n
}

; check: @wide_selector => @one -> unsupported
define void @wide_selector() personality ptr @personality {
  invoke void @effect(i32 1) to label %end unwind label %pad
pad:
  %exception = landingpad { ptr, i64 } catch ptr null
  br label %end
end:
  ret void
}
