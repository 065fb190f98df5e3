; LangRef, "Function Attributes" and "Assume Operand Bundles".

@word = global i32 7, align 4

; run: @noreturn() -> {ub}
define void @noreturn() noreturn {
  ret void
}

; run: @willreturn() -> {ub}
define void @willreturn() willreturn {
entry:
  br label %loop
loop:
  br label %loop
}

; run: @reads_only() -> {ub}
; check: @writes => @reads_only -> fails
define void @reads_only() memory(read) {
  store i32 1, ptr @word
  ret void
}

define void @writes() {
  store i32 1, ptr @word
  ret void
}

; A function's own allocations are no effect.
; run: @scratch() -> {1}
define i32 @scratch() memory(none) {
  %p = alloca i32
  store i32 1, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

; run: @through_argument(@word) -> {void}
define void @through_argument(ptr %p) memory(argmem: write) {
  store i32 1, ptr %p
  ret void
}

; run: @around_argument(@word) -> {ub}
define void @around_argument(ptr %p) memory(argmem: write) {
  store i32 1, ptr @word
  ret void
}

; run: @assume_aligned(@word) -> {void}
; run: @assume_aligned(getelementptr (i8, ptr @word, i64 1)) -> {ub}
define void @assume_aligned(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 4) ]
  ret void
}

; run: @assume_nonnull(null) -> {ub}
; run: @assume_nonnull(@word) -> {void}
define void @assume_nonnull(ptr %p) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret void
}

; run: @only_reads_argument(@word) -> {ub}
define void @only_reads_argument(ptr %p) memory(argmem: read) {
  store i32 1, ptr %p
  ret void
}

; A pointer that is made from an argument's address is based on that argument.
; run: @through_address(@word) -> {void}
; run: @through_address_or_other(@word) -> {void}
define void @through_address(ptr %p) memory(argmem: readwrite) {
  %address = ptrtoint ptr %p to i64
  %q = inttoptr i64 %address to ptr
  store i32 1, ptr %q
  ret void
}

define void @through_address_or_other(ptr %p) memory(write, argmem: readwrite) {
  call void @through_address(ptr %p)
  ret void
}

; What may only be written reads as poison until it is. A constant can always be read.
@constant = constant i32 5

; run: @read_unwritten(@word) -> {poison}
; run: @read_unwritten(@constant) -> {5}
; run: @read_written() -> {1}
; run: @read_nothing(@constant) -> {5}
define i32 @read_unwritten(ptr %p) memory(write) {
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @read_written() memory(write) {
  store i32 1, ptr @word
  %r = load i32, ptr @word
  ret i32 %r
}

define i32 @read_nothing(ptr %p) memory(none) {
  %r = load i32, ptr %p
  ret i32 %r
}

; A claim covers the callees too.
; run: @traps_within() -> {ub}
define void @traps_within() willreturn {
  call void @traps()
  ret void
}

define void @traps() willreturn {
  call void @llvm.trap()
  ret void
}

; run: @shift(1) -> {2}
; run: @shift(8) -> {ub}
; run: @shift(poison) -> {poison}
; run: @shift_by_undef() -> {0, poison}
; run: @makes_undef() -> {ub}
define i8 @shift(i8 %x) nocreateundeforpoison {
  %r = shl i8 1, %x
  ret i8 %r
}

define i8 @shift_by_undef() {
  %x = call i8 @shift(i8 undef)
  %r = and i8 %x, 0
  ret i8 %r
}

define i8 @makes_undef() nocreateundeforpoison {
  %r = and i8 undef, 1
  ret i8 %r
}

; run: @assume_aligned_at(1, 4, 1) -> {void}
; run: @assume_aligned_at(1, 4, 3) -> {ub}
define void @assume_aligned_at(i64 %i, i64 %align, i64 %offset) {
  %p = getelementptr i8, ptr @word, i64 %i
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 %align, i64 %offset) ]
  ret void
}

; An alignment that is no power of two holds of null alone.
; run: @assume_any_alignment(null, 3) -> {void}
; run: @assume_any_alignment(@word, 3) -> {ub}
; check: @assume_any_alignment => @check_alignment [no-undef-inputs] -> proved
; check: @check_alignment => @assume_any_alignment [no-undef-inputs] -> proved
define void @assume_any_alignment(ptr %p, i8 %align) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i8 %align) ]
  ret void
}

define void @check_alignment(ptr %p, i8 %align) {
  %ones = call i8 @llvm.ctpop.i8(i8 %align)
  %is_power = icmp eq i8 %ones, 1
  %wide = zext i8 %align to i64
  %below = sub i64 %wide, 1
  %mask = select i1 %is_power, i64 %below, i64 -1
  %address = ptrtoint ptr %p to i64
  %low = and i64 %address, %mask
  %aligned = icmp eq i64 %low, 0
  call void @llvm.assume(i1 %aligned)
  ret void
}

; run: @assume_or_null(null) -> {void}
; run: @assume_or_null(@word) -> {ub}
define void @assume_or_null(ptr %p) {
  call void @llvm.assume(i1 true) [ "dereferenceable_or_null"(ptr %p, i64 5) ]
  ret void
}

; run: @separate(@word, @constant) -> {void}
; run: @separate(@word, getelementptr (i8, ptr @word, i64 2)) -> {ub}
; run: @separate_if_chosen() -> {ub, 1}
; check: @two_globals => @zero -> fails
define void @separate(ptr %p, ptr %q) {
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %p, ptr %q) ]
  ret void
}

define i32 @separate_if_chosen() {
  %c = freeze i1 poison
  %d = freeze i1 poison
  %p = select i1 %c, ptr @word, ptr @constant
  %q = select i1 %d, ptr @word, ptr @constant
  call void @separate(ptr %p, ptr %q)
  %differ = xor i1 %c, %d
  %r = zext i1 %differ to i32
  ret i32 %r
}

define i32 @two_globals() {
  call void @separate(ptr @word, ptr @constant)
  ret i32 1
}

define i32 @zero() {
  ret i32 0
}

; run: @shift_by_poison_or_undef() -> {poison}
define i8 @shift_by_poison_or_undef() {
  %x = add i8 undef, poison
  %r = call i8 @shift(i8 %x)
  ret i8 %r
}
