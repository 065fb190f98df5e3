; LangRef, "'icmp' Instruction" on pointers, "Allocated Objects" and "'llvm.ptrmask' Intrinsic".

@global = global i64 0, align 8

; An object does not wrap around the address space, but a pointer that leaves it may.
; run: @is_below(4) -> {true}
; run: @is_below(0) -> {false}
; run: @is_below(0x8000000000000000) -> {true, false}
define i1 @is_below(i64 %i) {
  %p = alloca i32
  %q = getelementptr i8, ptr %p, i64 %i
  %r = icmp ult ptr %p, %q
  ret i1 %r
}

; It may cross the middle of the address space.
; run: @signed_order() -> {true, false}
define i1 @signed_order() {
  %p = alloca [4 x i8], align 1
  %q = getelementptr i8, ptr %p, i64 2
  %r = icmp slt ptr %p, %q
  ret i1 %r
}

define i1 @true() {
  ret i1 true
}

; run: @order_of_two() -> {true, false}
define i1 @order_of_two() {
  %a = alloca i8
  %b = alloca i8
  %r = icmp ult ptr %a, %b
  ret i1 %r
}

; run: @above_null() -> {true}
define i1 @above_null() {
  %p = alloca i8
  %r = icmp ugt ptr %p, null
  ret i1 %r
}

; run: @is_null(4) -> {false}
; run: @is_null(-8) -> {true, false}
; run: @is_null(-7) -> {false}
define i1 @is_null(i64 %i) {
  %p = alloca i32, align 4
  %q = getelementptr i8, ptr %p, i64 %i
  %r = icmp eq ptr %q, null
  ret i1 %r
}

; run: @back_to_null() -> {true}
define i1 @back_to_null() {
  %p = alloca i8
  %address = ptrtoint ptr %p to i64
  %back = sub i64 0, %address
  %q = getelementptr i8, ptr %p, i64 %back
  %r = icmp eq ptr %q, null
  ret i1 %r
}

; check: @local_is_not_global => @true -> proved
define i1 @local_is_not_global() {
  %p = alloca i8
  %r = icmp ne ptr %p, @global
  ret i1 %r
}

; An object may be more aligned than it asks to be.
; run: @overaligned(0) -> {ub, void}
; run: @overaligned(1) -> {ub}
define void @overaligned(i64 %i) {
  %p = alloca [8 x i8], align 2
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %q, align 4
  ret void
}

; run: @round_down(3) -> {0, 1, 2, 3}
define i64 @round_down(i64 %i) {
  %p = alloca [8 x i8], align 1
  %q = getelementptr i8, ptr %p, i64 %i
  %down = call ptr @llvm.ptrmask.p0.i64(ptr %q, i64 -4)
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %down to i64
  %r = sub i64 %to, %from
  ret i64 %r
}

; run: @low_bits(3, -4) -> {0}
; run: @low_bits(7, -3) -> {5}
; run: @low_bits(1, -3) -> {1}
define i64 @low_bits(i64 %i, i64 %mask) {
  %p = alloca [8 x i8], align 2
  %aligned = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  %q = getelementptr i8, ptr %aligned, i64 %i
  %masked = call ptr @llvm.ptrmask.p0.i64(ptr %q, i64 %mask)
  %address = ptrtoint ptr %masked to i64
  %r = and i64 %address, 7
  ret i64 %r
}

; check: @mask_pointer => @mask_address -> proved
define i64 @mask_pointer(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -6)
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}

define i64 @mask_address(ptr %p) {
  %address = ptrtoint ptr %p to i64
  %r = and i64 %address, -6
  ret i64 %r
}

; LangRef, "'inttoptr .. to' Instruction": the integer is zero-extended.
; run: @extend(-1) -> {255}
define i64 @extend(i8 %x) {
  %p = inttoptr i8 %x to ptr
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
