; LangRef, "Parameter Attributes".

@word = global i32 7, align 4
@slot = global ptr null

; run: @noundef(1) -> {0}
; run: @noundef(poison) -> {ub}
; run: @noundef(undef) -> {ub}
; check: @noundef => @plain -> proved
; check: @plain => @noundef -> fails
define i8 @noundef(i8 noundef %x) {
  ret i8 0
}

define i8 @plain(i8 %x) {
  ret i8 0
}

; run: @noundef_result(126) -> {127}
; run: @noundef_result(127) -> {ub}
define noundef i8 @noundef_result(i8 %x) {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

; run: @at_the_call(poison) -> {ub}
define i8 @at_the_call(i8 %x) {
  %r = call i8 @plain(i8 noundef %x)
  ret i8 %r
}

; A range is half open, and may wrap.
; run: @range(-2) -> {-2}
; run: @range(2) -> {2}
; run: @range(3) -> {poison}
; run: @range(-3) -> {poison}
define i8 @range(i8 range(i8 -2, 3) %x) {
  ret i8 %x
}

; run: @range_result(9) -> {9}
; run: @range_result(10) -> {poison}
define range(i8 0, 10) i8 @range_result(i8 %x) {
  ret i8 %x
}

; run: @empty_range(0) -> {poison}
define i8 @empty_range(i8 range(i8 0, 0) %x) {
  ret i8 %x
}

; run: @nonnull(null) -> {poison}
; run: @nonnull(@word) -> {false}
define i1 @nonnull(ptr nonnull %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

; run: @align(@word) -> {true}
; run: @align(getelementptr (i8, ptr @word, i64 2)) -> {poison}
define i1 @align(ptr align 4 %p) {
  %r = icmp eq ptr %p, @word
  ret i1 %r
}

; run: @dereferenceable(@word) -> {void}
; run: @dereferenceable(getelementptr (i8, ptr @word, i64 1)) -> {ub}
; run: @dereferenceable(null) -> {ub}
; run: @dereferenceable(poison) -> {ub}
define void @dereferenceable(ptr dereferenceable(4) %p) {
  ret void
}

; run: @or_null(null) -> {void}
; run: @or_null(@word) -> {ub}
define void @or_null(ptr dereferenceable_or_null(5) %p) {
  ret void
}

; The callee writes to a copy.
; run: @pass_by_value() -> {14}
define i32 @pass_by_value() {
  %p = alloca i32
  store i32 7, ptr %p
  %seen = call i32 @take(ptr byval(i32) %p)
  %kept = load i32, ptr %p
  %r = add i32 %seen, %kept
  ret i32 %r
}

define i32 @take(ptr byval(i32) %p) {
  %r = load i32, ptr %p
  store i32 0, ptr %p
  ret i32 %r
}

; run: @readonly(@word) -> {ub}
define void @readonly(ptr readonly %p) {
  store i32 1, ptr %p
  ret void
}

; run: @readonly_by_another_name(@word) -> {1}
define i32 @readonly_by_another_name(ptr readonly %p) {
  store i32 1, ptr @word
  %r = load i32, ptr %p
  ret i32 %r
}

; run: @readnone(@word) -> {ub}
define i32 @readnone(ptr readnone %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

; run: @read_before_initializing(@word) -> {poison}
define i32 @read_before_initializing(ptr initializes((0, 4)) %p) {
  %r = load i32, ptr %p
  store i32 1, ptr %p
  ret i32 %r
}

; run: @read_what_is_dead() -> {poison}
; check: @write_dead => @skip_dead -> refines
define i32 @read_what_is_dead() {
  %p = alloca i32
  call void @write_dead(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}

define void @write_dead(ptr dead_on_return %p) {
  store i32 1, ptr %p
  ret void
}

define void @skip_dead(ptr dead_on_return %p) {
  ret void
}

; An attribute that an optimizer infers must be true.
; check: @publish => @publish_uncaptured -> fails
define void @publish(ptr %p) {
  store ptr %p, ptr @slot
  ret void
}

define void @publish_uncaptured(ptr captures(none) %p) {
  store ptr %p, ptr @slot
  ret void
}

; check: @second => @second_returned -> refines
; check: @second => @first_returned -> fails
define i8 @second(i8 noundef %a, i8 noundef %b) {
  ret i8 %b
}

define i8 @second_returned(i8 noundef %a, i8 noundef returned %b) {
  ret i8 %b
}

define i8 @first_returned(i8 noundef returned %a, i8 noundef %b) {
  ret i8 %b
}

; run: @sret(@word) -> {void}
; run: @sret(null) -> {ub}
define void @sret(ptr sret(i32) %p) {
  ret void
}

@constant = constant i32 5, align 4

; run: @dereferenceable(@constant) -> {void}
; run: @writable(@word) -> {void}
; run: @writable(@constant) -> {ub}
; check: @writable => @write_back -> proved
define void @writable(ptr writable dereferenceable(4) %p) {
  ret void
}

define void @write_back(ptr %p) {
  %x = load i8, ptr %p
  store i8 %x, ptr %p
  ret void
}

; check: @or_null => @load_unless_null -> proved
; check: @or_null => @load_byte -> fails
define void @load_unless_null(ptr %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %end, label %load
load:
  %x = load i8, ptr %p
  br label %end
end:
  ret void
}

define void @load_byte(ptr %p) {
  %x = load i8, ptr %p
  ret void
}

; `writable` stores the bytes back on entry. That counts for `dead_on_return` and `noalias`, and initializes nothing.
; check: @writable_dead => @write_dead_bytes -> proved
; run: @writable_noalias(@word) -> {ub}
; run: @writable_initialized(@word) -> {poison}
; run: @writable_then_written(@word) -> {1}
define void @writable_dead(ptr writable dead_on_return dereferenceable(4) %p) {
  ret void
}

define void @write_dead_bytes(ptr %p) {
  store i32 1, ptr %p, align 1
  ret void
}

define i32 @writable_noalias(ptr writable noalias dereferenceable(4) %p) {
  %r = load i32, ptr @word
  ret i32 %r
}

define i32 @writable_initialized(ptr writable initializes((0, 4)) dereferenceable(4) %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @writable_then_written(ptr writable noalias initializes((0, 4)) dereferenceable(4) %p) {
  store i32 1, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

; The alignment of `byval` is that of the copy.
; run: @pass_aligned_copy() -> {0}
define i64 @pass_aligned_copy() {
  %p = alloca i32, align 16
  store i32 0, ptr %p
  %r = call i64 @low_bits(ptr byval(i32) align 16 %p)
  ret i64 %r
}

; It is also "the known alignment of the pointer specified to the call site".
; run: @pass_from_offset(16) -> {0}
; run: @pass_from_offset(4) -> {ub}
define i64 @pass_from_offset(i64 %offset) {
  %block = alloca [8 x i32], align 16
  %p = getelementptr i8, ptr %block, i64 %offset
  store i32 0, ptr %p
  %r = call i64 @low_bits(ptr byval(i32) align 16 %p)
  ret i64 %r
}

define i64 @low_bits(ptr byval(i32) align 16 %p) {
  %address = ptrtoint ptr %p to i64
  %r = and i64 %address, 15
  ret i64 %r
}

; run: @pass_readonly_copy() -> {ub}
define i32 @pass_readonly_copy() {
  %r = call i32 @take(ptr byval(i32) readonly @word)
  ret i32 %r
}

; check: @inalloca => @load_byte -> unsupported
define void @inalloca(ptr inalloca(i32) %p) {
  ret void
}

; run: @first_returned(1, 1) -> {1}
; run: @first_returned(1, 2) -> {ub}
; run: @returns(1, poison) -> {ub}
; run: @returns_pointer(@word) -> {true}
; run: @returns_pointer(@slot) -> {ub}
; check: @returns => @first_of_two -> proved
define i8 @returns(i8 returned %a, i8 %b) {
  ret i8 %b
}

define i8 @first_of_two(i8 %a, i8 %b) {
  ret i8 %a
}

define i1 @returns_pointer(ptr %q) {
  %p = call ptr @second_pointer(ptr @word, ptr %q)
  %r = icmp eq ptr %p, @word
  ret i1 %r
}

define ptr @second_pointer(ptr returned %p, ptr %q) {
  ret ptr %q
}

; Each byte of `initializes` is poison until it is written through the pointer, and undef if it never is.
; run: @peek(0, 0) -> {7}
; run: @peek(1, 0) -> {poison}
; run: @peek(2, 0) -> {poison}
; run: @peek(3, 0) -> {0}
; run: @peek(1, 1) -> {9}
; run: @peek_from_second() -> {poison}
; run: @left_unwritten(1) -> {1}
; run: @left_unwritten(2) -> {0, 1}
define i8 @peek(i64 %read, i64 %written) {
  %p = alloca i32
  store i32 7, ptr %p
  %r = call i8 @write_then_read(ptr %p, i64 %read, i64 %written)
  ret i8 %r
}

define i8 @write_then_read(ptr initializes((1, 3)) %p, i64 %read, i64 %written) {
  %to = getelementptr i8, ptr %p, i64 %written
  %is_first = icmp eq i64 %written, 0
  %byte = select i1 %is_first, i8 7, i8 9
  store i8 %byte, ptr %to
  %from = getelementptr i8, ptr %p, i64 %read
  %r = load i8, ptr %from
  ret i8 %r
}

define i8 @peek_from_second() {
  %r = call i8 @write_then_read(ptr getelementptr (i8, ptr @word, i64 1), i64 2, i64 0)
  ret i8 %r
}

define i8 @left_unwritten(i64 %i) {
  %unused = call i8 @write_then_read(ptr @word, i64 0, i64 1)
  %p = getelementptr i8, ptr @word, i64 %i
  %byte = load i8, ptr %p
  %r = and i8 %byte, 1
  ret i8 %r
}

; run: @initialized_otherwise(@word) -> {poison}
; run: @read_twice(@word) -> {poison}
define i32 @initialized_otherwise(ptr initializes((0, 4)) %p) {
  store i32 1, ptr @word
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @read_twice(ptr noalias initializes((0, 4)) %p) {
  %first = load i32, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

; The first write is neither volatile nor atomic.
; run: @atomic_write(@word, 0) -> {ub}
; run: @atomic_write(@word, 1) -> {void}
; run: @atomic_write(@word, 2) -> {void}
; run: @volatile_write(@word) -> {ub}
; run: @atomic_write_elsewhere(@word) -> {void}
define void @atomic_write(ptr initializes((0, 2)) %p, i64 %i) {
  %second = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %second
  %q = getelementptr i8, ptr %p, i64 %i
  store atomic i8 1, ptr %q monotonic, align 1
  ret void
}

define void @volatile_write(ptr initializes((0, 4)) %p) {
  store volatile i32 1, ptr %p
  ret void
}

define void @atomic_write_elsewhere(ptr initializes((0, 4)) %p) {
  store atomic i32 1, ptr @word monotonic, align 4
  ret void
}

; A copy sees the same poison as a load.
; run: @copy_unwritten(@word) -> {poison}
; run: @copy_another(@word) -> {7}
define i32 @copy_unwritten(ptr writeonly %p) {
  %copy = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 4, i1 false)
  %r = load i32, ptr %copy
  ret i32 %r
}

define i32 @copy_another(ptr writeonly %p) {
  %copy = alloca i32
  %length = call i64 @one_or_four()
  store i32 0, ptr %copy
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr @word, i64 %length, i1 false)
  %r = load i32, ptr %copy
  ret i32 %r
}

define i64 @one_or_four() {
  %c = freeze i1 poison
  %r = select i1 %c, i64 1, i64 4
  ret i64 %r
}

; Only what is written through the pointer dies, and under `dead_on_unwind` only if the call unwinds.
; run: @after(@read_dead) -> {7}
; run: @after(@write_beside_dead) -> {1}
; run: @after(@write_dead_on_unwind) -> {1}
; check: @write_dead => @write_dead_bytes -> proved
; check: @write_word_dead => @poison_word -> proved
define i32 @after(ptr %callee) {
  call void %callee(ptr @word)
  %r = load i32, ptr @word
  ret i32 %r
}

define void @read_dead(ptr noalias dead_on_return %p) {
  %x = load i32, ptr %p
  ret void
}

define void @write_beside_dead(ptr dead_on_return %p) {
  store i32 1, ptr @word
  ret void
}

define void @write_dead_on_unwind(ptr dead_on_unwind %p) {
  store i32 1, ptr %p
  ret void
}

define void @write_word_dead() {
  call void @write_dead(ptr @word)
  ret void
}

define void @poison_word() {
  store i32 poison, ptr @word
  ret void
}

; run: @no_meaning(1) -> {1}
define i8 @no_meaning(i8 alignstack(8) %x) {
  ret i8 %x
}

; run: @writable_or_null(null) -> {void}
define void @writable_or_null(ptr writable dead_on_return dereferenceable_or_null(4) %p) {
  ret void
}

; run: @read_writeonly_initialized(@word) -> {poison}
define i32 @read_writeonly_initialized(ptr writeonly initializes((0, 4)) %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

; check: @dead_then_one => @dead_then_two -> fails
define i8 @dead_then_one() {
  call void @write_dead(ptr @word)
  ret i8 1
}

define i8 @dead_then_two() {
  call void @write_dead(ptr @word)
  ret i8 2
}

; check: @initializes_much => @load_byte -> unsupported
define void @initializes_much(ptr initializes((0, 100000)) %p) {
  ret void
}
