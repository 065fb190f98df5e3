; LangRef, "Floating-Point Types": `x86_fp80`.

target datalayout = "e-f80:128"

; run: @divide(1, 3) -> {0xK3FFDAAAAAAAAAAAAAAAB}
define x86_fp80 @divide(x86_fp80 %a, x86_fp80 %b) {
  %r = fdiv x86_fp80 %a, %b
  ret x86_fp80 %r
}

; It holds every 64-bit integer.
; run: @round_trip(-1) -> {-1}
define i64 @round_trip(i64 %x) {
  %float = uitofp i64 %x to x86_fp80
  %r = fptoui x86_fp80 %float to i64
  ret i64 %r
}

; run: @exponent(0xK00000000000000000001) -> {-16444}
define i32 @exponent(x86_fp80 %x) {
  %pair = call { x86_fp80, i32 } @llvm.frexp.f80.i32(x86_fp80 %x)
  %r = extractvalue { x86_fp80, i32 } %pair, 1
  ret i32 %r
}
