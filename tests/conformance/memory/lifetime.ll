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
