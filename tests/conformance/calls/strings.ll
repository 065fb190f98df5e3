; The functions of ISO C's <string.h>, <ctype.h> and <stdlib.h>, and those of POSIX that LLVM knows.

@aba = constant [6 x i8] c"aba\00c\00"
@abc = constant [4 x i8] c"abc\00"
@other_tail = constant [6 x i8] c"aba\00d\00"
@b = constant [2 x i8] c"b\00"
@buffer = global [4 x i8] c"x\00yy", align 4

declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)
declare ptr @memchr(ptr, i32, i64)
declare i32 @strcmp(ptr, ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare ptr @strcpy(ptr, ptr)
declare ptr @stpcpy(ptr, ptr)
declare ptr @strncpy(ptr, ptr, i64)
declare ptr @strcat(ptr, ptr)
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @mempcpy(ptr, ptr, i64)
declare ptr @memmove(ptr, ptr, i64)
declare ptr @memset(ptr, i32, i64)
declare i64 @strlen(ptr)
declare i32 @abs(i32)
declare i32 @ffs(i32)
declare i32 @isdigit(i32)
declare i32 @toascii(i32)

; The position of a pointer in a string, or -1 for null.
define i64 @position(ptr %p, ptr %start) {
  %to = ptrtoint ptr %p to i64
  %from = ptrtoint ptr %start to i64
  %distance = sub i64 %to, %from
  %null = icmp eq ptr %p, null
  %r = select i1 %null, i64 -1, i64 %distance
  ret i64 %r
}

; The NUL is part of the string, and only `memchr` looks past it.
; run: @first(97) -> {0}
; run: @first(98) -> {1}
; run: @first(0) -> {3}
; run: @first(99) -> {-1}
; run: @last(97) -> {2}
; run: @last(98) -> {1}
; run: @first_of_five(99) -> {4}
; run: @first_of_five(100) -> {-1}
define i64 @first(i32 %c) {
  %p = call ptr @strchr(ptr @aba, i32 %c)
  %r = call i64 @position(ptr %p, ptr @aba)
  ret i64 %r
}

define i64 @last(i32 %c) {
  %p = call ptr @strrchr(ptr @aba, i32 %c)
  %r = call i64 @position(ptr %p, ptr @aba)
  ret i64 %r
}

define i64 @first_of_five(i32 %c) {
  %p = call ptr @memchr(ptr @aba, i32 %c, i64 5)
  %r = call i64 @position(ptr %p, ptr @aba)
  ret i64 %r
}

; Only the sign of a comparison is specified, and for `bcmp` not even that.
; run: @order(@aba, @abc) -> {-1}
; run: @order(@b, @abc) -> {1}
; run: @order(@aba, @other_tail) -> {0}
; run: @order_of_bytes(@b, @abc) -> {1}
; run: @order_of_poison() -> {poison}
; run: @order_by_bcmp() -> {-1, 1}
define i2 @order(ptr %a, ptr %b) {
  %x = call i32 @strcmp(ptr %a, ptr %b)
  %r = call i2 @llvm.scmp.i2.i32(i32 %x, i32 0)
  ret i2 %r
}

define i2 @order_of_bytes(ptr %a, ptr %b) {
  %x = call i32 @memcmp(ptr %a, ptr %b, i64 2)
  %r = call i2 @llvm.scmp.i2.i32(i32 %x, i32 0)
  ret i2 %r
}

define i2 @order_of_poison() {
  %p = alloca i16
  store i16 poison, ptr %p
  %r = call i2 @order_of_bytes(ptr %p, ptr @abc)
  ret i2 %r
}

define i2 @order_by_bcmp() {
  %x = call i32 @bcmp(ptr @aba, ptr @abc, i64 3)
  %r = call i2 @llvm.scmp.i2.i32(i32 %x, i32 0)
  ret i2 %r
}

; Each starts from the bytes "x\0yy", and gives them with the position that the call returns.
; run: @copy() -> {{ i32 0x79790062, i64 0 }}
; run: @copy_to_end() -> {{ i32 0x79790062, i64 1 }}
; run: @copy_and_pad() -> {{ i32 0x79000062, i64 0 }}
; run: @append() -> {{ i32 0x79006278, i64 0 }}
; run: @copy_bytes() -> {{ i32 0x79796261, i64 0 }}
; run: @copy_bytes_to_end() -> {{ i32 0x79796261, i64 2 }}
; run: @set_bytes() -> {{ i32 0x79790101, i64 0 }}
; run: @move_bytes() -> {{ i32 0x79797900, i64 0 }}
; run: @copy_overlapping() -> {ub}
define { i32, i64 } @outcome(ptr %p) {
  %bytes = load i32, ptr @buffer
  %position = call i64 @position(ptr %p, ptr @buffer)
  %first = insertvalue { i32, i64 } poison, i32 %bytes, 0
  %r = insertvalue { i32, i64 } %first, i64 %position, 1
  ret { i32, i64 } %r
}

define { i32, i64 } @copy() {
  %p = call ptr @strcpy(ptr @buffer, ptr @b)
  %r = call { i32, i64 } @outcome(ptr %p)
  ret { i32, i64 } %r
}

define { i32, i64 } @copy_to_end() {
  %p = call ptr @stpcpy(ptr @buffer, ptr @b)
  %r = call { i32, i64 } @outcome(ptr %p)
  ret { i32, i64 } %r
}

define { i32, i64 } @copy_and_pad() {
  %p = call ptr @strncpy(ptr @buffer, ptr @b, i64 3)
  %r = call { i32, i64 } @outcome(ptr %p)
  ret { i32, i64 } %r
}

define { i32, i64 } @append() {
  %p = call ptr @strcat(ptr @buffer, ptr @b)
  %r = call { i32, i64 } @outcome(ptr %p)
  ret { i32, i64 } %r
}

define { i32, i64 } @copy_bytes() {
  %p = call ptr @memcpy(ptr @buffer, ptr @abc, i64 2)
  %r = call { i32, i64 } @outcome(ptr %p)
  ret { i32, i64 } %r
}

define { i32, i64 } @copy_bytes_to_end() {
  %p = call ptr @mempcpy(ptr @buffer, ptr @abc, i64 2)
  %r = call { i32, i64 } @outcome(ptr %p)
  ret { i32, i64 } %r
}

define { i32, i64 } @set_bytes() {
  %p = call ptr @memset(ptr @buffer, i32 257, i64 2)
  %r = call { i32, i64 } @outcome(ptr %p)
  ret { i32, i64 } %r
}

define { i32, i64 } @move_bytes() {
  %p = call ptr @memmove(ptr @buffer, ptr getelementptr (i8, ptr @buffer, i64 1), i64 2)
  %r = call { i32, i64 } @outcome(ptr %p)
  ret { i32, i64 } %r
}

define void @copy_overlapping() {
  %p = call ptr @memcpy(ptr @buffer, ptr getelementptr (i8, ptr @buffer, i64 1), i64 2)
  ret void
}

; A search of unknown bytes is proved where its length is bounded, and otherwise tested.
; check: @find_in_two => @compare_two -> proved
; check: @length_is_zero => @first_is_nul -> tested
define i1 @find_in_two(i16 noundef %x) {
  %p = alloca i16
  store i16 %x, ptr %p
  %found = call ptr @memchr(ptr %p, i32 0, i64 2)
  %r = icmp eq ptr %found, %p
  ret i1 %r
}

define i1 @compare_two(i16 noundef %x) {
  %low = trunc i16 %x to i8
  %r = icmp eq i8 %low, 0
  ret i1 %r
}

define i1 @length_is_zero(ptr noundef %p) {
  %length = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %length, 0
  ret i1 %r
}

define i1 @first_is_nul(ptr noundef %p) {
  %first = load i8, ptr %p
  %r = icmp eq i8 %first, 0
  ret i1 %r
}

; run: @magnitude(-3) -> {3}
; run: @lowest_bit(12) -> {3}
; run: @lowest_bit(0) -> {0}
; run: @is_digit(48) -> {true}
; run: @is_digit(58) -> {false}
; run: @to_ascii(193) -> {65}
define i32 @magnitude(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}

define i32 @lowest_bit(i32 %x) {
  %r = call i32 @ffs(i32 %x)
  ret i32 %r
}

define i1 @is_digit(i32 %c) {
  %is = call i32 @isdigit(i32 %c)
  %r = icmp ne i32 %is, 0
  ret i1 %r
}

define i32 @to_ascii(i32 %c) {
  %r = call i32 @toascii(i32 %c)
  ret i32 %r
}

; Nothing is read past the NUL.
; run: @length_of_two_bytes() -> {0, 1, ub}
define i64 @length_of_two_bytes() {
  %p = alloca i16
  %any = freeze i16 poison
  store i16 %any, ptr %p
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}

; `bcmp` may return any number but zero for bytes that differ.
; check: @differ_by_one => @seventy -> refines
define i32 @differ_by_one() {
  %a = alloca i8
  %b = alloca i8
  store i8 2, ptr %a
  store i8 1, ptr %b
  %r = call i32 @bcmp(ptr %a, ptr %b, i64 1)
  ret i32 %r
}

define i32 @seventy() {
  ret i32 70
}
