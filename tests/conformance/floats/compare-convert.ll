; LangRef, "'fcmp' Instruction", "Conversion Operations" and "Saturating floating-point to integer conversions".

; run: @oeq(0, -0.0) -> {true}
; run: @oeq(nan, nan) -> {false}
define i1 @oeq(float %a, float %b) {
  %r = fcmp oeq float %a, %b
  ret i1 %r
}

; run: @one(1, 2) -> {true}
; run: @one(1, nan) -> {false}
define i1 @one(float %a, float %b) {
  %r = fcmp one float %a, %b
  ret i1 %r
}

; run: @olt(-inf, -1) -> {true}
; run: @olt(-0.0, 0) -> {false}
; run: @olt(nan, 1) -> {false}
define i1 @olt(float %a, float %b) {
  %r = fcmp olt float %a, %b
  ret i1 %r
}

; run: @uge(nan, 1) -> {true}
; run: @uge(1, 1) -> {true}
; run: @uge(0, 1) -> {false}
define i1 @uge(float %a, float %b) {
  %r = fcmp uge float %a, %b
  ret i1 %r
}

; run: @uno(1, nan) -> {true}
; run: @uno(inf, 1) -> {false}
define i1 @uno(float %a, float %b) {
  %r = fcmp uno float %a, %b
  ret i1 %r
}

; check: @not_less => @uge -> proved
; check: @not_less => @oge -> fails
define i1 @not_less(float %a, float %b) {
  %less = fcmp olt float %a, %b
  %r = xor i1 %less, true
  ret i1 %r
}

define i1 @oge(float %a, float %b) {
  %r = fcmp oge float %a, %b
  ret i1 %r
}

; run: @fptrunc(16777217) -> {16777216}
; run: @fptrunc(1e300) -> {inf}
; run: @fptrunc(-1e-300) -> {-0.0}
define float @fptrunc(double %x) {
  %r = fptrunc double %x to float
  ret float %r
}

; run: @fpext(0x36A0000000000000) -> {0x36A0000000000000}
; run: @fpext(nan) -> {nan, -nan}
define double @fpext(float %x) {
  %r = fpext float %x to double
  ret double %r
}

; The value is rounded towards zero, and must then fit.
; run: @fptosi(-128.9) -> {-128}
; run: @fptosi(127.9) -> {127}
; run: @fptosi(128) -> {poison}
; run: @fptosi(-129) -> {poison}
; run: @fptosi(nan) -> {poison}
define i8 @fptosi(float %x) {
  %r = fptosi float %x to i8
  ret i8 %r
}

; run: @fptoui(-0.9) -> {0}
; run: @fptoui(255.5) -> {255}
; run: @fptoui(-1) -> {poison}
; run: @fptoui(256) -> {poison}
define i8 @fptoui(float %x) {
  %r = fptoui float %x to i8
  ret i8 %r
}

; run: @fptosi_sat(1000) -> {127}
; run: @fptosi_sat(-inf) -> {-128}
; run: @fptosi_sat(nan) -> {0}
; run: @fptosi_sat(-5.5) -> {-5}
define i8 @fptosi_sat(float %x) {
  %r = call i8 @llvm.fptosi.sat.i8.f32(float %x)
  ret i8 %r
}

; run: @fptoui_sat(1000) -> {255}
; run: @fptoui_sat(-3) -> {0}
define i8 @fptoui_sat(float %x) {
  %r = call i8 @llvm.fptoui.sat.i8.f32(float %x)
  ret i8 %r
}

; run: @sitofp(-16777219) -> {-16777220}
; run: @sitofp(0) -> {0.0}
define float @sitofp(i32 %x) {
  %r = sitofp i32 %x to float
  ret float %r
}

; The second would round wrongly by way of a double.
; run: @uitofp(-1) -> {18446744073709551616}
; run: @uitofp(0x8000008000000001) -> {0x43E0000020000000}
define float @uitofp(i64 %x) {
  %r = uitofp i64 %x to float
  ret float %r
}

; run: @uitofp_nneg(3) -> {3}
; run: @uitofp_nneg(-1) -> {poison}
define float @uitofp_nneg(i8 %x) {
  %r = uitofp nneg i8 %x to float
  ret float %r
}

; run: @bits(0x7FF4000000000000) -> {0x7fa00000}
; run: @bits(-0.0) -> {0x80000000}
define i32 @bits(float %x) {
  %r = bitcast float %x to i32
  ret i32 %r
}
