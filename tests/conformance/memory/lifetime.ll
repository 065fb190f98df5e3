; LangRef, "Object Lifetime" and "Memory Use Markers".

; run: @load_before_start() -> {poison}
define i8 @load_before_start() {
  %p = alloca i8
  %r = load i8, ptr %p
  call void @llvm.lifetime.start.p0(ptr %p)
  ret i8 %r
}

; run: @load_after_end() -> {poison}
define i8 @load_after_end() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}

; run: @store_after_end() -> {ub}
define void @store_after_end() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  store i8 1, ptr %p
  ret void
}

; A new lifetime begins with nothing written.
; run: @restart() -> {0, 1}
define i8 @restart() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @llvm.lifetime.start.p0(ptr %p)
  %x = load i8, ptr %p
  %r = and i8 %x, 1
  ret i8 %r
}

; run: @store_after_return() -> {ub}
define void @store_after_return() {
  %p = call ptr @local()
  store i8 1, ptr %p
  ret void
}

define ptr @local() {
  %p = alloca i8
  ret ptr %p
}

; run: @store_after_restore() -> {ub}
define void @store_after_restore() {
entry:
  br label %body
body:
  %mark = call ptr @llvm.stacksave.p0()
  %p = alloca i8
  call void @llvm.stackrestore.p0(ptr %mark)
  store i8 1, ptr %p
  ret void
}

; What was allocated before the mark lives on.
; run: @survives_restore() -> {1}
define i8 @survives_restore() {
  %p = alloca i8
  %mark = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %mark)
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; A marker counts only on the path that runs it.
; check: @end_if => @poison_if -> proved
; check: @poison_if => @end_if -> proved
define i8 @end_if(i1 noundef %c) {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  store i8 1, ptr %p
  br i1 %c, label %end, label %load
end:
  call void @llvm.lifetime.end.p0(ptr %p)
  br label %load
load:
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @poison_if(i1 noundef %c) {
  %r = select i1 %c, i8 poison, i8 1
  ret i8 %r
}

; A dead `alloca` can still be loaded from, and so is dereferenceable. That of a call which has returned is not.
; run: @dead_is_dereferenceable() -> {void}
; run: @gone_is_not() -> {ub}
define void @dead_is_dereferenceable() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @needs_a_byte(ptr %p)
  ret void
}

define void @gone_is_not() {
  %p = call ptr @local()
  call void @needs_a_byte(ptr %p)
  ret void
}

define void @needs_a_byte(ptr dereferenceable(1) %p) {
  ret void
}

; run: @maybe_dead_is_dereferenceable() -> {void}
define void @maybe_dead_is_dereferenceable() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  %c = freeze i1 poison
  br i1 %c, label %end, label %use
end:
  call void @llvm.lifetime.end.p0(ptr %p)
  br label %use
use:
  call void @needs_a_byte(ptr %p)
  ret void
}

; Before LLVM 22 a marker took any pointer. Unless that was the start of an `alloca`, the object lived on and was
; filled with poison.
@byte = global i8 1

; check: @end_of_global => @poison_global -> proved
; check: @end_within => @two -> proved
; check: @end_within => @poison -> fails
define void @end_of_global() {
  call void @llvm.lifetime.end.p0(ptr @byte)
  ret void
}

define void @poison_global() {
  store i8 poison, ptr @byte
  ret void
}

define i8 @end_within() {
  %p = alloca i16
  %second = getelementptr i8, ptr %p, i64 1
  call void @llvm.lifetime.end.p0(ptr %second)
  store i8 2, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @two() {
  ret i8 2
}

define i8 @poison() {
  ret i8 poison
}
