; LangRef, "Volatile Memory Accesses".

@register = global i32 0
@fixed = constant i32 7
@slot = global ptr null

; check: @read => @nothing -> fails
; check: @read => @write -> fails
define void @read() {
  %x = load volatile i32, ptr @register
  ret void
}

define void @write() {
  store volatile i32 4, ptr @register
  ret void
}

define void @nothing() {
  ret void
}

; Execution goes on after a volatile load, but may not after a volatile store.
; check: @read_then_divide => @divide_then_read -> proved
; check: @write_then_divide => @divide_then_write -> fails
; check: @write_and_return => @divide_then_write -> proved
define i32 @read_then_divide(i32 %x) {
  %y = load volatile i32, ptr @register
  %r = udiv i32 1, %x
  ret i32 %r
}

define i32 @divide_then_read(i32 %x) {
  %r = udiv i32 1, %x
  %y = load volatile i32, ptr @register
  ret i32 %r
}

define i32 @write_then_divide(i32 %x) {
  store volatile i32 1, ptr @register
  %r = udiv i32 1, %x
  ret i32 %r
}

define i32 @write_and_return(i32 %x) willreturn {
  store volatile i32 1, ptr @register
  %r = udiv i32 1, %x
  ret i32 %r
}

define i32 @divide_then_write(i32 %x) {
  %r = udiv i32 1, %x
  store volatile i32 1, ptr @register
  ret i32 %r
}

; check: @write => @write_willreturn -> fails
; check: @write_willreturn => @write -> proved
; check: @clear_volatile => @clear_willreturn -> proved
; check: @add => @add_willreturn -> proved
define void @write_willreturn() willreturn {
  store volatile i32 4, ptr @register
  ret void
}

define void @clear_willreturn() willreturn {
  call void @llvm.memset.p0.i64(ptr @register, i8 0, i64 4, i1 true)
  ret void
}

define void @add() {
  atomicrmw volatile add ptr @register, i32 1 monotonic
  ret void
}

define void @add_willreturn() willreturn {
  atomicrmw volatile add ptr @register, i32 1 monotonic
  ret void
}

; LangRef, "Function Attributes": it may synchronize.
; check: @read => @read_nosync -> fails
define void @read_nosync() nosync {
  %x = load volatile i32, ptr @register
  ret void
}

; Memory may change between two volatile loads, unless it is constant or the function's own.
; check: @second_read => @first_read -> fails
; check: @read_fixed => @fold_fixed -> proved
; check: @read_local => @fold_local -> proved
define i32 @second_read() {
  %first = load volatile i32, ptr @register
  %r = load volatile i32, ptr @register
  ret i32 %r
}

define i32 @first_read() {
  %r = load volatile i32, ptr @register
  %second = load volatile i32, ptr @register
  ret i32 %r
}

define i32 @read_fixed() {
  %r = load volatile i32, ptr @fixed
  ret i32 %r
}

define i32 @fold_fixed() {
  %x = load volatile i32, ptr @fixed
  ret i32 7
}

define i32 @read_local() {
  %p = alloca i32
  store i32 7, ptr %p
  %r = load volatile i32, ptr %p
  ret i32 %r
}

define i32 @fold_local() {
  %p = alloca i32
  %x = load volatile i32, ptr %p
  ret i32 7
}

; What a volatile store shows of a pointer is its address.
; check: @write_pointer => @write_address -> refines
define void @write_pointer(ptr noundef %p) {
  store volatile ptr %p, ptr @slot
  store ptr null, ptr @slot
  ret void
}

define void @write_address(ptr noundef %p) {
  %address = ptrtoint ptr %p to i64
  store volatile i64 %address, ptr @slot
  store ptr null, ptr @slot
  ret void
}

; It is a side effect on memory that the module cannot name.
; run: @hidden_effect() -> {ub}
define void @hidden_effect() memory(readwrite, inaccessiblemem: none, errnomem: none) {
  call void @read()
  ret void
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) nounwind willreturn memory(argmem: write)

; check: @clear_volatile => @clear -> fails
define void @clear_volatile() {
  call void @llvm.memset.p0.i64(ptr @register, i8 0, i64 4, i1 true)
  ret void
}

define void @clear() {
  call void @llvm.memset.p0.i64(ptr @register, i8 0, i64 4, i1 false)
  ret void
}

; check: @read_either => @fold_either -> proved
define i32 @read_either(i1 noundef %local, i1 noundef %device) {
  %own = alloca i32
  store i32 7, ptr %own
  %steady = select i1 %local, ptr %own, ptr @fixed
  %p = select i1 %device, ptr @register, ptr %steady
  %x = load volatile i32, ptr %p
  %r = select i1 %device, i32 7, i32 %x
  ret i32 %r
}

define i32 @fold_either(i1 noundef %local, i1 noundef %device) {
  %x = call i32 @read_either(i1 %local, i1 %device)
  ret i32 7
}

; check: @stores_an_integer => @stores_a_float -> fails
define void @stores_an_integer(ptr %p) {
  store volatile i32 0, ptr %p
  ret void
}

define void @stores_a_float(ptr %p) {
  store volatile float 0.0, ptr %p
  ret void
}

; check: @loads_an_integer => @loads_a_float -> fails
define void @loads_an_integer(ptr %p) {
  load volatile i32, ptr %p
  ret void
}

define void @loads_a_float(ptr %p) {
  load volatile float, ptr %p
  ret void
}
