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
