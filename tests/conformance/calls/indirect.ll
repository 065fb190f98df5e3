; LangRef, "'call' Instruction" and "'callees' Metadata": a callee is known by its address.

declare i16 @first(i16)
declare i16 @second(i16)

; check: @through => @promoted -> refines
; check: @through => @mispromoted -> fails
; check: @listed => @direct -> refines
; check: @through => @direct -> fails
define i16 @through(ptr %f, i16 %x) {
  %r = call i16 %f(i16 %x)
  ret i16 %r
}

define i16 @promoted(ptr %f, i16 %x) {
  %is = icmp eq ptr %f, @first
  br i1 %is, label %known, label %other
known:
  %a = call i16 @first(i16 %x)
  ret i16 %a
other:
  %b = call i16 %f(i16 %x)
  ret i16 %b
}

define i16 @mispromoted(ptr %f, i16 %x) {
  %is = icmp eq ptr %f, @first
  br i1 %is, label %known, label %other
known:
  %a = call i16 @second(i16 %x)
  ret i16 %a
other:
  %b = call i16 %f(i16 %x)
  ret i16 %b
}

define i16 @listed(ptr %f, i16 %x) {
  %r = call i16 %f(i16 %x), !callees !0
  ret i16 %r
}

define i16 @direct(ptr %f, i16 %x) {
  %r = call i16 @first(i16 %x)
  ret i16 %r
}

; run: @wrong_type() -> {ub}
define i16 @wrong_type() {
  %r = call i16 @first(i64 1)
  ret i16 %r
}

; A frame that is forgotten takes no pointer with it that is still held.
; run: @keeps_a_dead_pointer() -> {ub}
; run: @fresh_frames() -> {3}
define void @leak(ptr %slot) {
  %local = alloca i16
  store ptr %local, ptr %slot
  ret void
}

define i16 @scratch(i16 %x) {
  %local = alloca i16
  store i16 %x, ptr %local
  %r = load i16, ptr %local
  ret i16 %r
}

define void @keeps_a_dead_pointer() {
  %slot = alloca ptr
  call void @leak(ptr %slot)
  %live = alloca i16
  %dead = load ptr, ptr %slot
  store i16 1, ptr %dead
  ret void
}

define i16 @fresh_frames() {
  %a = call i16 @scratch(i16 1)
  %b = call i16 @scratch(i16 2)
  %r = add i16 %a, %b
  ret i16 %r
}

!0 = !{ptr @first}
