; LangRef, "Pointer Aliasing Rules", "'ptrtoint .. to' Instruction" and "'inttoptr .. to' Instruction".

; run: @distinct() -> {false}
define i1 @distinct() {
  %a = alloca i32
  %b = alloca i32
  %r = icmp eq ptr %a, %b
  ret i1 %r
}

; One object may begin where another ends.
; run: @adjacent() -> {true, false}
define i1 @adjacent() {
  %a = alloca i32
  %b = alloca i32
  %end = getelementptr inbounds i32, ptr %a, i64 1
  %r = icmp eq ptr %end, %b
  ret i1 %r
}

; run: @low_bits() -> {0, 4, 8, 12}
define i64 @low_bits() {
  %p = alloca i32, align 4
  %address = ptrtoint ptr %p to i64
  %r = and i64 %address, 15
  ret i64 %r
}

; The address is right, but the pointer is based on the other object.
; run: @reach_across() -> {ub}
; run: @reach_across() [provenance=none] -> {7}
define i8 @reach_across() {
  %a = alloca i8
  %b = alloca i8
  %from = ptrtoint ptr %a to i64
  %to = ptrtoint ptr %b to i64
  %distance = sub i64 %to, %from
  %p = getelementptr i8, ptr %a, i64 %distance
  store i8 7, ptr %p
  %r = load i8, ptr %b
  ret i8 %r
}

; run: @round_trip() -> {7}
; run: @round_trip() [provenance=integers] -> {7}
define i8 @round_trip() {
  %a = alloca [2 x i8]
  %address = ptrtoint ptr %a to i64
  %next = add i64 %address, 1
  %p = inttoptr i64 %next to ptr
  store i8 7, ptr %p
  %q = getelementptr i8, ptr %a, i64 1
  %r = load i8, ptr %q
  ret i8 %r
}

; LangRef, "'ptrtoaddr .. to' Instruction": it does not capture the provenance.
; run: @address_alone() -> {ub}
define void @address_alone() {
  %a = alloca i8
  %address = ptrtoaddr ptr %a to i64
  %p = inttoptr i64 %address to ptr
  store i8 7, ptr %p
  ret void
}

; Equal pointers cannot stand for one another.
; check: @store_first => @store_second -> fails
; check: @store_first => @store_second [provenance=none] -> refines
define void @store_first(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  br i1 %same, label %store, label %end
store:
  store i8 0, ptr %p
  br label %end
end:
  ret void
}

define void @store_second(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  br i1 %same, label %store, label %end
store:
  store i8 0, ptr %q
  br label %end
end:
  ret void
}

; A copy by integers is a true copy, and a pointer may be loaded from the bytes of an address.
; run: @copy_as_integer() -> {7}
; run: @load_address() -> {7}
define i8 @copy_as_integer() {
  %a = alloca [2 x i8]
  %slot = alloca ptr
  %second = getelementptr i8, ptr %a, i64 1
  store i8 7, ptr %second
  store ptr %second, ptr %slot
  %bits = load i64, ptr %slot
  store i64 %bits, ptr %slot
  %p = load ptr, ptr %slot
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @load_address() {
  %a = alloca i8
  %slot = alloca ptr
  store i8 7, ptr %a
  %address = ptrtoint ptr %a to i64
  store i64 %address, ptr %slot
  %p = load ptr, ptr %slot
  %r = load i8, ptr %p
  ret i8 %r
}

; Where integers have provenance, casts keep it, and `ptrtoaddr` gives none.
; run: @through_wider() [provenance=integers] -> {7}
; run: @address_alone() [provenance=integers] -> {ub}
define i8 @through_wider() {
  %a = alloca i8
  store i8 7, ptr %a
  %address = ptrtoint ptr %a to i64
  %wide = zext i64 %address to i128
  %narrow = trunc i128 %wide to i64
  %p = inttoptr i64 %narrow to ptr
  %r = load i8, ptr %p
  ret i8 %r
}
