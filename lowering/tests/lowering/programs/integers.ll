; Control flow, memory and calls, with integers and pointers only.

@counter = global i32 0
@outside = external global [4 x i16]
@squares = private constant [4 x i8] c"\00\01\04\09"
@0 = private constant { i8, i64 } { i8 1, i64 2 }
@second = constant ptr getelementptr (i8, ptr @squares, i64 1)
@format = private constant [19 x i8] c"%d %s %x %d %d %d\0A\00"
@word = private constant [5 x i8] c"word\00"

declare i32 @unknown(i32, i8 signext, i1 zeroext)
declare zeroext i8 @many(i64, i64, i64, i64, i64, i64, i64, i64, i16, i32)
declare i200 @odd(i200, [2 x i9])
declare void @variadic(i32, ...)
declare i32 @"\01literal"(i32)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i64 @strlen(ptr)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare void @exit(i32)
declare void @llvm.trap()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i48 @llvm.bswap.i48(i48)

define signext i8 @extended(i8 zeroext %a, i16 signext %b) {
  %x = zext i8 %a to i32
  %y = sext i16 %b to i32
  %less = icmp slt i32 %x, %y
  %r = select i1 %less, i8 %a, i8 -3
  ret i8 %r
}

define i64 @stack_arguments(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i8 %i, i32 %j) {
  %i.wide = zext i8 %i to i64
  %j.wide = sext i32 %j to i64
  %x = sub i64 %g, %h
  %y = xor i64 %x, %i.wide
  %r = add i64 %y, %j.wide
  ret i64 %r
}

define i128 @wide_quotient(i8 %pad, i128 %a, i128 %b) {
  %r = sdiv i128 %a, %b
  ret i128 %r
}

define i48 @swapped(i48 %a) {
  %r = call i48 @llvm.bswap.i48(i48 %a)
  ret i48 %r
}

define { i8, i64 } @pair({ i64, i8 } %p) {
  %a = extractvalue { i64, i8 } %p, 0
  %b = extractvalue { i64, i8 } %p, 1
  %first = insertvalue { i8, i64 } poison, i8 %b, 0
  %both = insertvalue { i8, i64 } %first, i64 %a, 1
  ret { i8, i64 } %both
}

define [5 x i32] @array([5 x i32] %a, i32 %x) {
  %r = insertvalue [5 x i32] %a, i32 %x, 3
  ret [5 x i32] %r
}

define fastcc i32 @other_convention(i32 %a, i32 %b) {
  %r = sub i32 %a, %b
  ret i32 %r
}

define i8 @"näme with spaces"(i8 %a) {
  ret i8 %a
}

define i32 @phis_that_swap(i32 %a, i32 %b, i4 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %y, %loop ]
  %y = phi i32 [ %b, %entry ], [ %x, %loop ]
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %next = add i4 %i, 1
  %done = icmp eq i4 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %x
}

define i32 @jump_table(i3 %c, i32 %x) {
entry:
  switch i3 %c, label %join [ i3 0, label %a
                              i3 1, label %b
                              i3 2, label %trap
                              i3 3, label %leave
                              i3 -4, label %a ]
a:
  %p = mul i32 %x, 3
  br label %join
b:
  %q = lshr i32 %x, 5
  br label %join
trap:
  call void @llvm.trap()
  unreachable
leave:
  call void @exit(i32 7)
  unreachable
join:
  %r = phi i32 [ -1, %entry ], [ %p, %a ], [ %q, %b ]
  ret i32 %r
}

define i8 @frozen(i8 %a) {
  %p = add nsw i8 %a, 100
  %f = freeze i8 %p
  %r = add i8 %f, %f
  ret i8 %r
}

define i32 @may_alias(ptr %p, ptr %q, i16 %x) {
  %old = load i32, ptr %q, align 1
  store i16 %x, ptr %p, align 1
  %new = load i32, ptr %q, align 1
  %r = sub i32 %new, %old
  ret i32 %r
}

define ptr @follows(ptr %p) {
  %q = load ptr, ptr %p
  store i8 1, ptr %q
  %r = getelementptr i8, ptr %q, i64 1
  ret ptr %r
}

define i64 @globals(i2 %i) {
  %index = zext i2 %i to i64
  %at = getelementptr [4 x i8], ptr @squares, i64 0, i64 %index
  %square = load i8, ptr %at
  %slot = getelementptr [4 x i16], ptr @outside, i64 0, i64 %index
  store i8 %square, ptr %slot
  %old = load i32, ptr @counter
  %new = add i32 %old, 1
  store i32 %new, ptr @counter
  %pointer = load ptr, ptr @second
  %one = load i8, ptr %pointer
  %field = getelementptr { i8, i64 }, ptr @0, i8 0, i32 1
  %two = load i64, ptr %field
  %wide = zext i8 %one to i64
  %r = add i64 %wide, %two
  ret i64 %r
}

define i8 @on_the_stack(ptr %p, i3 %n, i8 %fill) {
  %buffer = alloca [8 x i8], align 64
  %len = zext i3 %n to i64
  call void @llvm.memset.p0.i64(ptr %buffer, i8 %fill, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %buffer, ptr %p, i64 %len, i1 false)
  %third = getelementptr i8, ptr %buffer, i64 2
  %r = load i8, ptr %third
  ret i8 %r
}

define i64 @by_value(ptr byval([3 x i64]) %p, i64 %x) {
  %last = getelementptr i64, ptr %p, i64 2
  %r = load i64, ptr %last
  store i64 %x, ptr %last
  ret i64 %r
}

define void @struct_result(ptr sret(i64) %p, i64 %x) {
  store i64 %x, ptr %p
  ret void
}

define i32 @on_the_heap(i32 %x) {
  %p = call ptr @calloc(i64 2, i64 4)
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %none, label %some
some:
  store i32 %x, ptr %p
  %both = load i64, ptr %p
  call void @free(ptr %p)
  %middle = lshr i64 %both, 8
  %r = trunc i64 %middle to i32
  ret i32 %r
none:
  ret i32 0
}

define i32 @lives_across_calls(i32 %a, i8 %b, i1 %c) {
  %x = call i32 @unknown(i32 %a, i8 signext %b, i1 zeroext %c)
  %y = call i32 @unknown(i32 %x, i8 signext -1, i1 zeroext true)
  %z = call i32 @"\01literal"(i32 %y)
  %s = sub i32 %x, %z
  %r = xor i32 %s, %a
  ret i32 %r
}

define i32 @passes_on_the_stack(i64 %a, i16 %b, i32 %c) {
  %byte = call zeroext i8 @many(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 %a, i64 8, i16 %b, i32 %c)
  call void (i32, ...) @variadic(i32 1, i64 %a)
  call void (i32, ...) @variadic(i32 2, i32 %c, i64 %a)
  %r = zext i8 %byte to i32
  ret i32 %r
}

define i200 @passes_odd_types(i200 %a, [2 x i9] %b) {
  %r = call i200 @odd(i200 %a, [2 x i9] %b)
  ret i200 %r
}

define internal i32 @factorial(i32 %n) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %base, label %step
step:
  %m = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %m)
  %r = mul i32 %n, %rest
  ret i32 %r
base:
  ret i32 1
}

define private i32 @negative(i32 %n) {
  %r = sub i32 0, %n
  ret i32 %r
}

define i32 @indirect(i1 %c, i4 %n) {
  %f = select i1 %c, ptr @factorial, ptr @negative
  %wide = zext i4 %n to i32
  %r = call i32 %f(i32 %wide)
  ret i32 %r
}

define i64 @prints(i32 noundef %x) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %x, ptr @word, i32 %x, i32 4, i32 5, i32 6)
  call i32 @puts(ptr @word)
  %r = call i64 @strlen(ptr @word)
  ret i64 %r
}

define i32 @shares_memory_with_a_callee(ptr %p, ptr noalias %q, i32 %x) {
  store i32 %x, ptr %p
  store i32 %x, ptr @counter
  call i32 @"\01literal"(i32 1)
  %a = load i32, ptr %p
  store i32 %a, ptr @counter
  call i32 @"\01literal"(i32 2)
  %b = load i32, ptr @counter
  ret i32 %b
}

define i8 @address_is_a_choice(ptr %p) {
  %any = freeze i2 poison
  %offset = zext i2 %any to i64
  %at = getelementptr i8, ptr %p, i64 %offset
  %r = load i8, ptr %at
  ret i8 %r
}

define i8 @may_read_code(i1 %c) {
  %p = select i1 %c, ptr @unknown, ptr @squares
  %r = load i8, ptr %p
  ret i8 %r
}
