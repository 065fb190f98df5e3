; LangRef, "'trunc .. to' Instruction", "'zext .. to' Instruction" and "'sext .. to' Instruction".

; run: @trunc(257) -> {1}
; run: @trunc(poison) -> {poison}
define i8 @trunc(i32 %x) {
  %r = trunc i32 %x to i8
  ret i8 %r
}

; run: @trunc_nuw(255) -> {-1}
; run: @trunc_nuw(256) -> {poison}
; run: @trunc_nuw(-1) -> {poison}
define i8 @trunc_nuw(i32 %x) {
  %r = trunc nuw i32 %x to i8
  ret i8 %r
}

; run: @trunc_nsw(-128) -> {-128}
; run: @trunc_nsw(127) -> {127}
; run: @trunc_nsw(128) -> {poison}
; run: @trunc_nsw(-129) -> {poison}
define i8 @trunc_nsw(i32 %x) {
  %r = trunc nsw i32 %x to i8
  ret i8 %r
}

; run: @zext(-1) -> {255}
; run: @zext(poison) -> {poison}
define i32 @zext(i8 %x) {
  %r = zext i8 %x to i32
  ret i32 %r
}

; run: @sext(-1) -> {-1}
; run: @sext(127) -> {127}
define i32 @sext(i8 %x) {
  %r = sext i8 %x to i32
  ret i32 %r
}

; run: @zext_nneg(127) -> {127}
; run: @zext_nneg(-128) -> {poison}
; check: @zext_nneg => @sext -> proved
; check: @zext => @sext -> fails
define i32 @zext_nneg(i8 %x) {
  %r = zext nneg i8 %x to i32
  ret i32 %r
}

; run: @sext_bit(true) -> {-1}
; run: @sext_bit(undef) -> {0, -1}
define i64 @sext_bit(i1 %x) {
  %r = sext i1 %x to i64
  ret i64 %r
}

; run: @trunc_both(256) -> {poison}
define i8 @trunc_both(i32 %x) {
  %r = trunc nuw nsw i32 %x to i8
  ret i8 %r
}
