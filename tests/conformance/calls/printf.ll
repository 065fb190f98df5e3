; ISO C, "The fprintf function".

@lengths = constant [12 x i8] c"%hhd %hd %c\00"
@widths = constant [17 x i8] c"[%3d|%*d|%2c|%s]\00"
@fixed = constant [5 x i8] c"%.2f\00"
@signed = constant [3 x i8] c"%d\00"
@unsigned = constant [5 x i8] c"%hhu\00"
@padded = constant [4 x i8] c"%2d\00"
@hex = constant [3 x i8] c"%x\00"
@character = constant [3 x i8] c"%c\00"
@string = constant [3 x i8] c"%s\00"
@wide = constant [4 x i8] c"%ls\00"
@pointer = constant [3 x i8] c"%p\00"
@hi = constant [3 x i8] c"hi\00"

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @putchar(i32)

; run: @print_lengths() -> {"1 257 A" 7}
; run: @print_widths(3) -> {"[  1|  2| A|hi]" 15}
; run: @print_widths(-3) -> {"[  1|2  | A|hi]" 15}
; run: @print_fixed(1.5) -> {"1.50" 4}
define i32 @print_lengths() {
  %r = call i32 (ptr, ...) @printf(ptr @lengths, i32 257, i32 65793, i32 65)
  ret i32 %r
}

define i32 @print_widths(i32 %width) {
  %r = call i32 (ptr, ...) @printf(ptr @widths, i32 1, i32 %width, i32 2, i32 65, ptr @hi)
  ret i32 %r
}

define i32 @print_fixed(double %x) {
  %r = call i32 (ptr, ...) @printf(ptr @fixed, double %x)
  ret i32 %r
}

; run: @wrong_type() -> {ub}
define i32 @wrong_type() {
  %r = call i32 (ptr, ...) @printf(ptr @fixed, i64 1)
  ret i32 %r
}

; Each choice prints its own number.
; run: @print_either(@signed, -120, 0) -> {"-120" 4, "0" 1}
; run: @print_either(@signed, 2000000001, 7) -> {"2000000001" 10, "7" 1}
; run: @print_either(@unsigned, 200, 10) -> {"200" 3, "10" 2}
; run: @print_either(@character, 65, 66) -> {"A" 1, "B" 1}
define i32 @print_either(ptr %format, i32 %a, i32 %b) {
  %c = freeze i1 poison
  %x = select i1 %c, i32 %a, i32 %b
  %r = call i32 (ptr, ...) @printf(ptr %format, i32 %x)
  ret i32 %r
}

; run: @puts_succeeds(@hi) -> {"hi\n" true}
; run: @puts_succeeds(getelementptr (i8, ptr @hi, i64 2)) -> {"\n" true}
define i1 @puts_succeeds(ptr %s) {
  %status = call i32 @puts(ptr %s)
  %r = icmp sge i32 %status, 0
  ret i1 %r
}

; check: @print_number => @print_same_number -> proved
; check: @print_number => @print_hex -> fails
; check: @print_number => @print_padded -> fails
; check: @print_character => @put_character -> proved
; check: @print_string => @put_character -> refines
define void @print_number(i32 noundef %x) {
  call i32 (ptr, ...) @printf(ptr @signed, i32 %x)
  ret void
}

define void @print_same_number(i32 noundef %x) {
  %same = add i32 %x, 0
  call i32 (ptr, ...) @printf(ptr @signed, i32 %same)
  ret void
}

define void @print_hex(i32 noundef %x) {
  call i32 (ptr, ...) @printf(ptr @hex, i32 %x)
  ret void
}

define void @print_padded(i32 noundef %x) {
  call i32 (ptr, ...) @printf(ptr @padded, i32 %x)
  ret void
}

define void @print_character(i32 noundef %x) {
  call i32 (ptr, ...) @printf(ptr @character, i32 %x)
  ret void
}

define void @put_character(i32 noundef %x) {
  call i32 @putchar(i32 %x)
  ret void
}

define void @print_string(i32 noundef %x) {
  %s = alloca i16
  %byte = trunc i32 %x to i8
  %printable = icmp ne i8 %byte, 0
  call void @llvm.assume(i1 %printable)
  %terminated = zext i8 %byte to i16
  store i16 %terminated, ptr %s
  call i32 (ptr, ...) @printf(ptr @string, ptr %s)
  ret void
}

; check: @print_wide => @print_number -> unsupported
; check: @print_pointer => @print_number -> unsupported
define void @print_wide(i32 noundef %x) {
  call i32 (ptr, ...) @printf(ptr @wide, ptr @hi)
  ret void
}

define void @print_pointer(i32 noundef %x) {
  call i32 (ptr, ...) @printf(ptr @pointer, ptr @hi)
  ret void
}

; A character is one byte.
@padded_character = constant [4 x i8] c"%2c\00"

; check: @print_high_byte => @put_high_byte -> refines
define void @print_high_byte() {
  call i32 (ptr, ...) @printf(ptr @padded_character, i32 200)
  ret void
}

define void @put_high_byte() {
  call i32 @putchar(i32 32)
  call i32 @putchar(i32 200)
  ret void
}
