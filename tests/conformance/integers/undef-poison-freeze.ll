; LangRef, "Undefined Values", "Poison Values" and "'freeze' Instruction".

; Each use of undef may see another value.
; run: @double(undef) -> {0, 1, -2, -1}
; run: @double(poison) -> {poison}
define i2 @double(i2 %x) {
  %r = add i2 %x, %x
  ret i2 %r
}

; run: @shift(undef) -> {0, -2}
; check: @double => @shift -> proved
; check: @shift => @double -> fails
; check: @shift => @double [no-undef-inputs] -> proved
define i2 @shift(i2 %x) {
  %r = shl i2 %x, 1
  ret i2 %r
}

; All uses of one `freeze` see one value.
; run: @double_frozen(poison) -> {0, -2}
; run: @double_frozen(undef) -> {0, -2}
; run: @double_frozen(1) -> {-2}
; check: @shift => @double_frozen -> proved
; check: @double_frozen => @shift -> fails
define i2 @double_frozen(i2 %x) {
  %f = freeze i2 %x
  %r = add i2 %f, %f
  ret i2 %r
}

; run: @two_freezes(poison) -> {true, false}
; run: @two_freezes(3) -> {true}
define i1 @two_freezes(i64 %x) {
  %a = freeze i64 %x
  %b = freeze i64 %x
  %r = icmp eq i64 %a, %b
  ret i1 %r
}

; A value that is computed from undef is chosen anew at each use too.
; run: @through_a_value() -> {0, 1}
define i8 @through_a_value() {
  %bit = and i8 undef, 1
  %r = xor i8 %bit, %bit
  ret i8 %r
}

; run: @masked(0) -> {0}
; run: @masked(5) -> {0, 1, 4, 5}
define i32 @masked(i32 %mask) {
  %r = and i32 undef, %mask
  ret i32 %r
}

; run: @divide_by_undef(1) -> {6, 2}
define i8 @divide_by_undef(i8 %low) {
  %bit = and i8 undef, 2
  %divisor = or i8 %bit, %low
  %r = udiv i8 6, %divisor
  ret i8 %r
}

; Poison, undef, any one value and a given value are each more defined than the last.
; check: @poison => @undef -> proved
; check: @undef => @frozen -> proved
; check: @frozen => @seven -> proved
; check: @undef => @poison -> fails
; check: @frozen => @undef -> fails
; check: @seven => @frozen -> fails
; check: @unreachable => @poison -> proved
; check: @poison => @unreachable -> fails
define i32 @poison() {
  ret i32 poison
}

define i32 @undef() {
  ret i32 undef
}

define i32 @frozen() {
  %r = freeze i32 poison
  ret i32 %r
}

define i32 @seven() {
  ret i32 7
}

define i32 @unreachable() {
  unreachable
}

; check: @identity => @freeze -> proved
; check: @freeze => @identity -> fails
; check: @freeze => @identity [no-poison-inputs] -> fails
; check: @freeze => @identity [no-undef-inputs] -> fails
; check: @freeze => @identity [no-poison-inputs, no-undef-inputs] -> proved
define i32 @identity(i32 %x) {
  ret i32 %x
}

define i32 @freeze(i32 %x) {
  %r = freeze i32 %x
  ret i32 %r
}

; The source must find the one choice in 2^64 that explains the target.
; check: @any_odd => @scrambled_odd -> proved
; check: @any_odd => @scrambled -> fails
define i64 @any_odd(i64 noundef %x) {
  %any = freeze i64 poison
  %r = or i64 %any, 1
  ret i64 %r
}

define i64 @scrambled_odd(i64 noundef %x) {
  %y = xor i64 %x, 81985529216486895
  %r = or i64 %y, 1
  ret i64 %r
}

define i64 @scrambled(i64 noundef %x) {
  %r = xor i64 %x, 81985529216486895
  ret i64 %r
}

; A pointer is well defined only if each use sees the same object.
@first = global i8 0
@second = global i8 0

; run: @through_either_object() -> {ub}
define i8 @through_either_object() {
  %p = select i1 undef, ptr @first, ptr @second
  %r = load i8, ptr %p
  ret i8 %r
}

; run: @branch_on_masked(0) -> {2}
; run: @branch_on_maybe_poison() -> {ub}
define i8 @branch_on_masked(i8 %mask) {
  %bits = and i8 undef, %mask
  %c = icmp ne i8 %bits, 0
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 2
}

define i8 @branch_on_maybe_poison() {
  %zero = shl i8 0, undef
  %r = call i8 @branch_on_masked(i8 noundef %zero)
  ret i8 %r
}

; What is computed from undef may be another value at each use, and is well defined only if it cannot be.
; run: @sum_minus_itself() -> {-1, 0, 1}
; run: @branch_on_multiple() -> {1}
; run: @through_either_place() -> {ub}
; run: @poison_and_undef() -> {ub}
define i8 @sum_minus_itself() {
  %bit = and i8 undef, 1
  %sum = add i8 %bit, 1
  %r = sub i8 %sum, %sum
  ret i8 %r
}

define i8 @branch_on_multiple() {
  %a = and i8 undef, 3
  %b = and i8 undef, 3
  %product = mul i8 %a, %b
  %c = icmp ne i8 %product, 5
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 2
}

define i8 @through_either_place() {
  %pair = alloca i16
  store i16 0, ptr %pair
  %q = getelementptr i8, ptr %pair, i64 1
  %p = select i1 undef, ptr @first, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

define noundef i8 @poison_and_undef() {
  %r = add i8 undef, poison
  ret i8 %r
}
