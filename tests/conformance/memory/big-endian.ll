; LangRef, "Data Layout" and "Vector Type".

target datalayout = "E-p:32:32"

; run: @first_byte(0x01020304) -> {1}
define i8 @first_byte(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; run: @pack(<i4 1, i4 2, i4 3, i4 5>) -> {0x1235}
define i16 @pack(<4 x i4> %v) {
  %r = bitcast <4 x i4> %v to i16
  ret i16 %r
}

; run: @pointer_size() -> {4}
define i32 @pointer_size() {
  %end = getelementptr ptr, ptr null, i32 1
  %r = ptrtoint ptr %end to i32
  ret i32 %r
}
