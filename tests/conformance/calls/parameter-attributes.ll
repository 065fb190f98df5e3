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
