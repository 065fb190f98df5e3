; LangRef, "'getelementptr' Instruction".

%record = type { i8, i32, [3 x i16] }

; run: @offset(0, 0) -> {8}
; run: @offset(1, 2) -> {28}
; run: @offset(-1, -1) -> {-10}
define i64 @offset(i8 %i, i32 %j) {
  %p = getelementptr %record, ptr null, i8 %i, i32 2, i32 %j
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; The end of an object is in bounds.
; run: @inbounds(4) -> {false}
; run: @inbounds(0) -> {true}
; run: @inbounds(5) -> {poison}
; run: @inbounds(-1) -> {poison}
define i1 @inbounds(i64 %i) {
  %p = alloca [4 x i8]
  %q = getelementptr inbounds i8, ptr %p, i64 %i
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

; Each step must stay in bounds.
; run: @steps(1, -4) -> {true}
; run: @steps(2, -8) -> {poison}
define i1 @steps(i64 %i, i64 %j) {
  %p = alloca [4 x i8]
  %q = getelementptr inbounds [4 x i8], ptr %p, i64 %i, i64 %j
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

; Without a flag, a pointer may leave its object and come back.
; run: @excursion(1000) -> {9}
define i8 @excursion(i64 %far) {
  %p = alloca i8
  store i8 9, ptr %p
  %out = getelementptr i8, ptr %p, i64 %far
  %back = sub i64 0, %far
  %in = getelementptr i8, ptr %out, i64 %back
  %r = load i8, ptr %in
  ret i8 %r
}

; run: @inbounds_of_null(0) -> {0}
; run: @inbounds_of_null(1) -> {poison}
define i64 @inbounds_of_null(i64 %i) {
  %p = getelementptr inbounds i8, ptr null, i64 %i
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; run: @nuw(16, 1) -> {20}
; run: @nuw(16, -1) -> {poison}
; run: @nuw(-4, 1) -> {poison}
; run: @nuw(0, 0x4000000000000000) -> {poison}
define i64 @nuw(i64 %base, i64 %i) {
  %p = getelementptr i8, ptr null, i64 %base
  %q = getelementptr nuw i32, ptr %p, i64 %i
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}

; run: @nusw(16, -4) -> {0}
; run: @nusw(16, -5) -> {poison}
; run: @nusw(-4, 1) -> {poison}
; run: @nusw(0, 0x2000000000000000) -> {poison}
define i64 @nusw(i64 %base, i64 %i) {
  %p = getelementptr i8, ptr null, i64 %base
  %q = getelementptr nusw i32, ptr %p, i64 %i
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}

; check: @with_flag => @without_flag -> proved
; check: @without_flag => @with_flag -> fails
define ptr @with_flag(ptr %p) {
  %r = getelementptr inbounds i32, ptr %p, i64 1
  ret ptr %r
}

define ptr @without_flag(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 4
  ret ptr %r
}

; The sum of the offsets may not overflow either.
; run: @sum_nusw(0x4000000000000000, 0x4000000000000000) -> {poison}
; run: @sum_nusw(0x4000000000000000, 0x3fffffffffffffff) -> {0x7fffffffffffffff}
define i64 @sum_nusw(i64 %i, i64 %j) {
  %p = getelementptr nusw [1 x i8], ptr null, i64 %i, i64 %j
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; run: @both_flags(1, 1) -> {5}
; run: @both_flags(-1, 1) -> {poison}
; run: @both_flags(0, 0x4000000000000000) -> {poison}
define i64 @both_flags(i64 %base, i64 %i) {
  %p = getelementptr i8, ptr null, i64 %base
  %q = getelementptr nusw nuw i32, ptr %p, i64 %i
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}

; run: @inbounds_nuw(1) -> {false}
; run: @inbounds_nuw(-1) -> {poison}
; run: @inbounds_nuw(-3) -> {poison}
define i1 @inbounds_nuw(i64 %i) {
  %p = alloca [4 x i8]
  %middle = getelementptr i8, ptr %p, i64 2
  %q = getelementptr inbounds nuw i8, ptr %middle, i64 %i
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

; A global has its bounds in a check too. Only `inbounds` looks at them.
@array = global [4 x i8] zeroinitializer, align 8

; check: @past_inbounds => @poison -> proved
; check: @end_inbounds => @poison -> fails
; check: @end => @end_inbounds -> proved
; check: @past_nusw => @poison -> fails
define ptr @past_inbounds() {
  %r = getelementptr inbounds i8, ptr @array, i64 5
  ret ptr %r
}

define ptr @end_inbounds() {
  %r = getelementptr inbounds i8, ptr @array, i64 4
  ret ptr %r
}

define ptr @end() {
  %r = getelementptr i8, ptr @array, i64 4
  ret ptr %r
}

define ptr @past_nusw() {
  %r = getelementptr nusw i8, ptr @array, i64 5
  ret ptr %r
}

define ptr @poison() {
  ret ptr poison
}

; A pointer that is only an address is in bounds of some object, unless it is null or becomes null.
; run: @from_address(8, 1) -> {9}
; run: @from_address(0, 1) -> {poison}
; run: @from_address(8, -8) -> {poison}
; run: @from_address(8, -9) -> {poison}
; run: @from_address(-1, 1) -> {poison}
; check: @from_address => @add -> proved
; check: @add => @from_address -> fails
define i64 @from_address(i64 %base, i64 %i) {
  %p = inttoptr i64 %base to ptr
  %q = getelementptr inbounds i8, ptr %p, i64 %i
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}

define i64 @add(i64 %base, i64 %i) {
  %r = add i64 %base, %i
  ret i64 %r
}

; Whether an object lies there is not known, so the flag is neither proved nor refuted.
; check: @step_from_eight => @step_inbounds_from_eight -> tested
define ptr @step_from_eight() {
  %r = getelementptr i8, ptr inttoptr (i64 8 to ptr), i64 1
  ret ptr %r
}

define ptr @step_inbounds_from_eight() {
  %r = getelementptr inbounds i8, ptr inttoptr (i64 8 to ptr), i64 1
  ret ptr %r
}

; LangRef, "Function Attributes": `null_pointer_is_valid`.
; run: @from_valid_null(1) -> {1}
define i64 @from_valid_null(i64 %i) null_pointer_is_valid {
  %p = getelementptr inbounds i8, ptr null, i64 %i
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; check: @past_with_valid_null => @poison -> proved
define ptr @past_with_valid_null() null_pointer_is_valid {
  %r = getelementptr inbounds i8, ptr @array, i64 5
  ret ptr %r
}

; Without provenance, a pointer has no object to leave. It can only wrap.
; run: @inbounds(5) [provenance=none] -> {false, poison}
; check: @past_inbounds => @poison [provenance=none] -> fails

; check: @scalable_step => @step_by_vscale -> tested
define ptr @scalable_step(ptr %p) {
  %r = getelementptr <vscale x 1 x i8>, ptr %p, i64 1
  ret ptr %r
}

define ptr @step_by_vscale(ptr %p) {
  %vscale = call i64 @llvm.vscale.i64()
  %r = getelementptr i8, ptr %p, i64 %vscale
  ret ptr %r
}

; run: @overflows_twice() -> {poison}
define i64 @overflows_twice() {
  %p = getelementptr nusw [1 x i16], ptr null, i64 u0x2000000000000000, i64 u0xa000000000000000
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; check: @back_to_null => @poison -> proved
define ptr @back_to_null() {
  %r = getelementptr inbounds i8, ptr inttoptr (i64 8 to ptr), i64 -8
  ret ptr %r
}
