; LangRef, "Undefined Values": an argument may be undef, and so another value at each use.

; check: @double => @add_to_itself -> fails
; check: @double => @add_to_itself [no-undef-inputs] -> proved
; check: @double => @add_copy_to_itself -> fails
define i8 @double(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @add_to_itself(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @add_copy_to_itself(i8 %x) {
  %copy = xor i8 %x, 0
  %r = add i8 %copy, %copy
  ret i8 %r
}

; check: @splat_by_multiply => @splat_by_shuffle -> fails
define i8 @splat_by_multiply(<1 x i4> %v) {
  %x = bitcast <1 x i4> %v to i4
  %wide = zext i4 %x to i8
  %r = mul i8 %wide, 17
  ret i8 %r
}

define i8 @splat_by_shuffle(<1 x i4> %v) {
  %both = shufflevector <1 x i4> %v, <1 x i4> poison, <2 x i32> zeroinitializer
  %r = bitcast <2 x i4> %both to i8
  ret i8 %r
}

; Whatever demands a defined value has UB on undef, though not on any one value.
; check: @count => @count_of_noundef [no-poison-inputs] -> fails
; check: @count => @count_to_noundef [no-poison-inputs] -> fails
; check: @count => @count_marked_noundef [no-poison-inputs] -> fails
; check: @count => @count_in_noundef [no-poison-inputs] -> fails
; check: @count => @count_from_noundef [no-poison-inputs] -> fails
define i8 @count(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

define i8 @count_of_noundef(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 noundef %x)
  ret i8 %r
}

define i8 @count_to_noundef(i8 %x) {
  %r = call noundef i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

define i8 @count_marked_noundef(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x), !noundef !{}
  ret i8 %r
}

define i8 @count_in_noundef(i8 noundef %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

define noundef i8 @count_from_noundef(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

; check: @select => @branch [no-poison-inputs] -> fails
define i8 @select(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}

define i8 @branch(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 2
}

; check: @frozen => @unfrozen [no-poison-inputs] -> fails
define i8 @frozen(i8 %x) {
  %r = freeze i8 %x
  ret i8 %r
}

define i8 @unfrozen(i8 %x) {
  ret i8 %x
}

; Each use in the source can follow the one in its place in the target.
; check: @wide => @wide_commuted -> proved
define i64 @wide(i64 %x, i64 %y) {
  %product = mul i64 %x, %y
  %mixed = xor i64 %product, %x
  %r = udiv i64 %mixed, 7
  ret i64 %r
}

define i64 @wide_commuted(i64 %x, i64 %y) {
  %product = mul i64 %y, %x
  %mixed = xor i64 %x, %product
  %r = udiv i64 %mixed, 7
  ret i64 %r
}

; check: @wide_frozen => @wide_frozen_swapped -> proved
define i64 @wide_frozen(i64 %x, i64 %y) {
  %a = freeze i64 %x
  %b = freeze i64 %y
  %product = mul i64 %a, %b
  %r = sub i64 %product, %a
  ret i64 %r
}

define i64 @wide_frozen_swapped(i64 %x, i64 %y) {
  %b = freeze i64 %y
  %a = freeze i64 %x
  %product = mul i64 %b, %a
  %r = sub i64 %product, %a
  ret i64 %r
}

; A use by way of memory counts too.
; check: @zero => @rarely_load_twice [no-poison-inputs] -> fails
define i8 @zero(i8 %x, i32 noundef %y) {
  ret i8 0
}

define i8 @rarely_load_twice(i8 %x, i32 noundef %y) {
  %p = alloca i8
  store i8 %x, ptr %p
  %a = load i8, ptr %p
  %b = load i8, ptr %p
  %difference = sub i8 %a, %b
  %hash = mul i32 %y, 77
  %rare = icmp eq i32 %hash, 123456789
  %r = select i1 %rare, i8 %difference, i8 0
  ret i8 %r
}
