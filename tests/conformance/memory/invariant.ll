; LangRef, "'load' Instruction": `!invariant.load`; "'llvm.invariant.start' Intrinsic" and
; "'llvm.invariant.end' Intrinsic".

@a = global i16 1
@b = global i16 2

declare void @effect() nofree nounwind willreturn
declare void @observe() memory(read, inaccessiblemem: readwrite) nounwind willreturn

; run: @then_store(@a) -> {ub}
; run: @then_store(getelementptr (i8, ptr @a, i64 1)) -> {1}
; run: @then_store(@b) -> {1}
define i8 @then_store(ptr %p) {
  %x = load i8, ptr @a, !invariant.load !{}
  store i8 9, ptr %p
  %r = load i8, ptr @a
  ret i8 %r
}

; run: @two_places() -> {ub}
define void @two_places() {
  %x = load i8, ptr @a, !invariant.load !{}
  %y = load i8, ptr @b, !invariant.load !{}
  store i8 9, ptr @b
  ret void
}

; The memory has the same value at all times, and so before a store too.
; check: @after_store => @before_store -> proved
; check: @after_store => @two -> fails
define i8 @after_store() {
  store i8 1, ptr @a
  %r = load i8, ptr @a, !invariant.load !{}
  ret i8 %r
}

define i8 @before_store() {
  %r = load i8, ptr @a
  store i8 1, ptr @a
  ret i8 %r
}

define i8 @two() {
  store i8 1, ptr @a
  ret i8 2
}

; No callee writes it, but one may read it, or write other memory.
; check: @reload => @reuse -> proved
; check: @reload_other => @reuse_other -> fails
; check: @observed => @observed_invariant -> proved
define i8 @reload() {
  %x = load i8, ptr @a, !invariant.load !{}
  call void @effect()
  %r = load i8, ptr @a
  ret i8 %r
}

define i8 @reuse() {
  %r = load i8, ptr @a
  call void @effect()
  ret i8 %r
}

define i8 @reload_other() {
  %x = load i8, ptr @a, !invariant.load !{}
  call void @effect()
  %r = load i8, ptr @b
  ret i8 %r
}

define i8 @reuse_other() {
  %x = load i8, ptr @a
  %r = load i8, ptr @b
  call void @effect()
  ret i8 %r
}

define i8 @observed() {
  %r = load i8, ptr @a
  call void @observe()
  ret i8 %r
}

define i8 @observed_invariant() {
  %r = load i8, ptr @a, !invariant.load !{}
  call void @observe()
  ret i8 %r
}

; run: @store_between() -> {ub}
; run: @store_after(@a) -> {void}
; run: @store_after(@b) -> {ub}
define void @store_between() {
  %start = call ptr @llvm.invariant.start.p0(i64 2, ptr @a)
  store i8 9, ptr @a
  call void @llvm.invariant.end.p0(ptr %start, i64 2, ptr @a)
  ret void
}

define void @store_after(ptr %p) {
  %of_a = call ptr @llvm.invariant.start.p0(i64 2, ptr @a)
  %of_b = call ptr @llvm.invariant.start.p0(i64 2, ptr @b)
  call void @llvm.invariant.end.p0(ptr %of_a, i64 2, ptr @a)
  store i8 9, ptr %p
  ret void
}

; A size of -1 stands for the whole object.
; run: @whole_object(getelementptr (i8, ptr @a, i64 1)) -> {ub}
; check: @store_beside_whole => @nothing -> fails
define void @whole_object(ptr %p) {
  %start = call ptr @llvm.invariant.start.p0(i64 -1, ptr @a)
  store i8 9, ptr %p
  ret void
}

define void @store_beside_whole() {
  call void @whole_object(ptr @b)
  ret void
}

define void @nothing() {
  ret void
}

; The memory may have been written before the start.
; check: @construct => @nothing -> fails
; check: @store => @construct -> proved
define void @construct() {
  store i16 9, ptr @a
  %start = call ptr @llvm.invariant.start.p0(i64 2, ptr @a)
  ret void
}

define void @store() {
  store i16 9, ptr @a
  ret void
}

; The end of one part of an object is not that of another.
; run: @two_parts(0) -> {void}
; run: @two_parts(1) -> {ub}
define void @two_parts(i64 %i) {
  %second = getelementptr i8, ptr @a, i64 1
  %of_first = call ptr @llvm.invariant.start.p0(i64 1, ptr @a)
  %of_second = call ptr @llvm.invariant.start.p0(i64 1, ptr %second)
  call void @llvm.invariant.end.p0(ptr %of_first, i64 1, ptr @a)
  %p = getelementptr i8, ptr @a, i64 %i
  store i8 9, ptr %p
  ret void
}

; run: @end_maybe() -> {ub, void}
define void @end_maybe() {
  %start = call ptr @llvm.invariant.start.p0(i64 2, ptr @a)
  %c = freeze i1 poison
  br i1 %c, label %end, label %store
end:
  call void @llvm.invariant.end.p0(ptr %start, i64 2, ptr @a)
  br label %store
store:
  store i8 9, ptr @a
  ret void
}
