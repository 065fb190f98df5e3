; LangRef, "Standard C/C++ Library Intrinsics" and "Bit Manipulation Intrinsics".

; run: @abs(-5) -> {5}
; run: @abs(-128) -> {-128}
define i8 @abs(i8 %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %r
}

; run: @abs_strict(-127) -> {127}
; run: @abs_strict(-128) -> {poison}
define i8 @abs_strict(i8 %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 true)
  ret i8 %r
}

; run: @smax(-1, 1) -> {1}
; run: @smax(127, poison) -> {poison}
define i8 @smax(i8 %a, i8 %b) {
  %r = call i8 @llvm.smax.i8(i8 %a, i8 %b)
  ret i8 %r
}

; run: @smin(-1, 1) -> {-1}
define i8 @smin(i8 %a, i8 %b) {
  %r = call i8 @llvm.smin.i8(i8 %a, i8 %b)
  ret i8 %r
}

; run: @umax(-1, 1) -> {-1}
define i8 @umax(i8 %a, i8 %b) {
  %r = call i8 @llvm.umax.i8(i8 %a, i8 %b)
  ret i8 %r
}

; run: @umin(-1, 1) -> {1}
; run: @umin(0, poison) -> {poison}
define i8 @umin(i8 %a, i8 %b) {
  %r = call i8 @llvm.umin.i8(i8 %a, i8 %b)
  ret i8 %r
}

; run: @scmp(-1, 1) -> {-1}
; run: @scmp(1, 1) -> {0}
; run: @scmp(1, -1) -> {1}
define i8 @scmp(i32 %a, i32 %b) {
  %r = call i8 @llvm.scmp.i8.i32(i32 %a, i32 %b)
  ret i8 %r
}

; run: @ucmp(-1, 1) -> {1}
; run: @ucmp(1, -1) -> {-1}
define i2 @ucmp(i32 %a, i32 %b) {
  %r = call i2 @llvm.ucmp.i2.i32(i32 %a, i32 %b)
  ret i2 %r
}

; run: @ctpop(-1) -> {13}
; run: @ctpop(0x505) -> {4}
define i13 @ctpop(i13 %x) {
  %r = call i13 @llvm.ctpop.i13(i13 %x)
  ret i13 %r
}

; run: @ctlz(0) -> {13}
; run: @ctlz(5) -> {10}
; run: @ctlz(-1) -> {0}
define i13 @ctlz(i13 %x) {
  %r = call i13 @llvm.ctlz.i13(i13 %x, i1 false)
  ret i13 %r
}

; run: @ctlz_strict(0) -> {poison}
; run: @ctlz_strict(1) -> {31}
define i32 @ctlz_strict(i32 %x) {
  %r = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
  ret i32 %r
}

; run: @cttz(0) -> {128}
; run: @cttz(0x30000000000000000) -> {64}
define i128 @cttz(i128 %x) {
  %r = call i128 @llvm.cttz.i128(i128 %x, i1 false)
  ret i128 %r
}

; run: @cttz_strict(0) -> {poison}
; run: @cttz_strict(24) -> {3}
define i32 @cttz_strict(i32 %x) {
  %r = call i32 @llvm.cttz.i32(i32 %x, i1 true)
  ret i32 %r
}

; run: @bswap(0x010203040506) -> {0x060504030201}
define i48 @bswap(i48 %x) {
  %r = call i48 @llvm.bswap.i48(i48 %x)
  ret i48 %r
}

; run: @bitreverse(0x03) -> {0x18}
; run: @bitreverse(0x0d) -> {0x16}
define i5 @bitreverse(i5 %x) {
  %r = call i5 @llvm.bitreverse.i5(i5 %x)
  ret i5 %r
}

; The amount is taken modulo the width.
; run: @fshl(0x12, 0x34, 4) -> {0x23}
; run: @fshl(0x12, 0x34, 0) -> {0x12}
; run: @fshl(0x12, 0x34, 8) -> {0x12}
; run: @fshl(255, 0, 15) -> {128}
; run: @fshl(0x12, poison, 0) -> {poison}
define i8 @fshl(i8 %a, i8 %b, i8 %n) {
  %r = call i8 @llvm.fshl.i8(i8 %a, i8 %b, i8 %n)
  ret i8 %r
}

; run: @fshr(1, 0, 1) -> {16}
; run: @fshr(1, 2, 5) -> {2}
; run: @fshr(1, 2, 6) -> {17}
define i5 @fshr(i5 %a, i5 %b, i5 %n) {
  %r = call i5 @llvm.fshr.i5(i5 %a, i5 %b, i5 %n)
  ret i5 %r
}

; run: @clmul(5, 6) -> {14}
; run: @clmul(-4, -5) -> {4}
; run: @clmul(3, 3) -> {5}
define i4 @clmul(i4 %a, i4 %b) {
  %r = call i4 @llvm.clmul.i4(i4 %a, i4 %b)
  ret i4 %r
}

; run: @ctlz_of_poison(poison) -> {poison}
define i8 @ctlz_of_poison(i8 %x) {
  %r = call i8 @llvm.ctlz.i8(i8 %x, i1 true)
  ret i8 %r
}

; The attributes of an intrinsic's argument are claims like any others.
; run: @claimed_argument(3) -> {2}
; run: @claimed_argument(4) -> {poison}
define i8 @claimed_argument(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 range(i8 0, 4) %x)
  ret i8 %r
}
