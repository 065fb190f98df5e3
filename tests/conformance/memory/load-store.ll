; LangRef, "'alloca' Instruction", "'load' Instruction" and "'store' Instruction".

; run: @round_trip(-7) -> {-7}
; run: @round_trip(poison) -> {poison}
define i32 @round_trip(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

; The default layout is little-endian.
; run: @byte(0) -> {4}
; run: @byte(3) -> {1}
; run: @byte(4) -> {ub}
; run: @byte(-1) -> {ub}
; run: @byte(poison) -> {ub}
define i8 @byte(i64 %i) {
  %p = alloca i32
  store i32 16909060, ptr %p
  %q = getelementptr i8, ptr %p, i64 %i
  %r = load i8, ptr %q
  ret i8 %r
}

; Poison belongs to a byte, and spreads to any load that includes it.
; run: @beside_poison(0) -> {0}
; run: @beside_poison(1) -> {poison}
; run: @beside_poison(2) -> {poison}
define i16 @beside_poison(i64 %i) {
  %p = alloca i32
  store i32 0, ptr %p
  %third = getelementptr i8, ptr %p, i64 2
  store i8 poison, ptr %third
  %q = getelementptr i8, ptr %p, i64 %i
  %r = load i16, ptr %q, align 1
  ret i16 %r
}

; An unwritten byte is undef, and leaves its neighbours as they are.
; run: @half_written(0x00ff) -> {7}
; run: @half_written(0x01ff) -> {7, 263}
define i16 @half_written(i16 %mask) {
  %p = alloca i16
  store i8 7, ptr %p
  %x = load i16, ptr %p
  %r = and i16 %x, %mask
  ret i16 %r
}

; run: @aligned(4) -> {void}
; run: @aligned(2) -> {ub}
; run: @aligned(8) -> {ub}
define void @aligned(i64 %offset) {
  %p = alloca [11 x i8], align 8
  %q = getelementptr i8, ptr %p, i64 %offset
  store i32 0, ptr %q, align 4
  ret void
}

; run: @counted(3, 2) -> {5}
; run: @counted(3, 3) -> {ub}
; run: @counted(0, 0) -> {ub}
define i32 @counted(i32 %count, i64 %i) {
  %p = alloca i32, i32 %count
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 5, ptr %q
  %r = load i32, ptr %q
  ret i32 %r
}

; run: @aggregate(2) -> {2}
define i32 @aggregate(i32 %x) {
  %p = alloca { i8, i32 }
  %pair = insertvalue { i8, i32 } poison, i32 %x, 1
  store { i8, i32 } %pair, ptr %p
  %field = getelementptr i8, ptr %p, i64 4
  %r = load i32, ptr %field
  ret i32 %r
}

; run: @through(null) -> {ub}
; run: @through(poison) -> {ub}
; run: @through(undef) -> {ub}
define void @through(ptr %p) {
  store i8 0, ptr %p
  ret void
}

; run: @atomics(5) -> {37}
; run: @atomics(6) -> {8}
define i32 @atomics(i32 %x) {
  %p = alloca i32
  store atomic i32 %x, ptr %p seq_cst, align 4
  %old = atomicrmw add ptr %p, i32 2 monotonic
  fence seq_cst
  %pair = cmpxchg ptr %p, i32 7, i32 37 acq_rel acquire
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

; A weak exchange may fail for no reason.
; run: @weak() -> {true, false}
define i1 @weak() {
  %p = alloca i32
  store i32 1, ptr %p
  %pair = cmpxchg weak ptr %p, i32 1, i32 2 seq_cst seq_cst
  %r = extractvalue { i32, i1 } %pair, 1
  ret i1 %r
}

; No object is larger than half the address space.
; run: @huge(0x4000000000000000) -> {ub}
; run: @huge(0x2000000000000000) -> {ub}
; run: @huge(0x6000000000000000) -> {ub}
define void @huge(i64 %count) {
  %p = alloca i32, i64 %count
  ret void
}

; LangRef, "Function Attributes": `null_pointer_is_valid`.
; check: @load_null => @zero -> proved
; check: @load_valid_null => @zero -> fails
; check: @load_valid_null => @trap [null_access=trap] -> fails
define i8 @load_null() {
  %r = load i8, ptr null
  ret i8 %r
}

define i8 @load_valid_null() null_pointer_is_valid {
  %r = load i8, ptr null
  ret i8 %r
}

define i8 @zero() {
  ret i8 0
}

define i8 @trap() {
  call void @llvm.trap()
  unreachable
}

; One place, by two pointers that were passed under different claims.
; check: @store_either => @store_directly -> proved
define void @store_either(ptr noundef %p, i1 noundef %c) {
  call void @store_one_of(ptr %p, ptr %p, i1 %c)
  ret void
}

define void @store_one_of(ptr captures(none) %p, ptr %q, i1 %c) {
  %place = select i1 %c, ptr %p, ptr %q
  store i8 1, ptr %place
  ret void
}

define void @store_directly(ptr noundef %p, i1 noundef %c) {
  store i8 1, ptr %p
  ret void
}
