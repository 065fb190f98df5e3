; LangRef, "Aggregate Operations".

; Each member is poison by itself.
; run: @insert(5) -> {{ i8 poison, i16 5 }}
define { i8, i16 } @insert(i16 %x) {
  %r = insertvalue { i8, i16 } poison, i16 %x, 1
  ret { i8, i16 } %r
}

; run: @nested(7) -> {10}
; run: @nested(poison) -> {poison}
define i8 @nested(i8 %x) {
  %whole = insertvalue { i1, [2 x i8] } { i1 poison, [2 x i8] [i8 3, i8 4] }, i8 %x, 1, 1
  %array = extractvalue { i1, [2 x i8] } %whole, 1
  %first = extractvalue [2 x i8] %array, 0
  %second = extractvalue { i1, [2 x i8] } %whole, 1, 1
  %r = add i8 %first, %second
  ret i8 %r
}

; run: @freeze() -> {{ i1 false, i8 9 }, { i1 true, i8 9 }}
define { i1, i8 } @freeze() {
  %r = freeze { i1, i8 } { i1 poison, i8 9 }
  ret { i1, i8 } %r
}

; check: @rebuild => @same -> proved
; check: @same => @half -> fails
; check: @half => @same -> proved
define { i8, i8 } @rebuild({ i8, i8 } %pair) {
  %second = extractvalue { i8, i8 } %pair, 1
  %r = insertvalue { i8, i8 } %pair, i8 %second, 1
  ret { i8, i8 } %r
}

define { i8, i8 } @same({ i8, i8 } %pair) {
  ret { i8, i8 } %pair
}

define { i8, i8 } @half({ i8, i8 } %pair) {
  %r = insertvalue { i8, i8 } %pair, i8 poison, 0
  ret { i8, i8 } %r
}
