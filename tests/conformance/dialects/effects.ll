; The rules that a dialect may set for branches, memory and output.

@hello = constant [3 x i8] c"hi\00"
declare i32 @puts(ptr)

; run: @branch(poison) [branch_on_poison=nondeterministic] -> {1, 2}
; run: @branch(undef) [branch_on_poison=nondeterministic] -> {1, 2}
define i8 @branch(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 2
}

; run: @store(poison) -> {void}
; run: @store(poison) [store_poison=ub] -> {ub}
; run: @store(1) [store_poison=ub] -> {void}
define void @store(i8 %x) {
  %p = alloca i8
  store i8 %x, ptr %p
  ret void
}

; run: @uninitialized() -> {0, 1}
; run: @uninitialized() [uninitialized_load=poison] -> {poison}
; run: @uninitialized() [uninitialized_load=ub] -> {ub}
define i8 @uninitialized() {
  %p = alloca i8
  %x = load i8, ptr %p
  %r = and i8 %x, 1
  ret i8 %r
}

; run: @load(null) -> {ub}
; run: @load(null) [null_access=trap] -> {trap}
define i8 @load(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; run: @load_at(1) [misaligned_access=allowed] -> {0}
; run: @load_at(1) [misaligned_access=trap] -> {trap}
; run: @load_at(8) [out_of_bounds_access=trap] -> {trap}
; run: @load_at(4) [out_of_bounds_access=trap] -> {0}
define i32 @load_at(i64 %offset) {
  %p = alloca i64, align 8
  store i64 0, ptr %p
  %q = getelementptr i8, ptr %p, i64 %offset
  %r = load i32, ptr %q, align 4
  ret i32 %r
}

; run: @print_then_ub() -> {"hi\n" ub}
; run: @print_then_ub() [output_before_ub=lost] -> {ub}
; check: @print_then_ub => @ub -> fails
; check: @print_then_ub => @ub [output_before_ub=lost] -> refines
define void @print_then_ub() {
  call i32 @puts(ptr @hello)
  unreachable
}

define void @ub() {
  unreachable
}

; run: @load(getelementptr (i8, ptr null, i64 8)) [null_access=trap] -> {ub}
; check: @checked_load => @load [null_access=trap, no-undef-inputs] -> proved
define i8 @checked_load(ptr %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %trap, label %load
trap:
  call void @llvm.trap()
  unreachable
load:
  %r = load i8, ptr %p
  ret i8 %r
}

; run: @half_written(0) [uninitialized_load=ub] -> {7}
; run: @half_written(1) [uninitialized_load=ub] -> {ub}
define i8 @half_written(i64 %i) {
  %p = alloca i16
  store i8 7, ptr %p
  %q = getelementptr i8, ptr %p, i64 %i
  %r = load i8, ptr %q
  ret i8 %r
}

; run: @both_written() [uninitialized_load=ub] -> {1}
define i8 @both_written() {
  %p = alloca i16
  store i16 257, ptr %p
  %pair = load { i8, i8 }, ptr %p
  %r = extractvalue { i8, i8 } %pair, 1
  ret i8 %r
}
