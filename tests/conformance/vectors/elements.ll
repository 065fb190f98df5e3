; LangRef, "Vector Operations", and the instructions that work element by element.

; run: @add(<i8 1, i8 127>, <i8 2, i8 1>) -> {<i8 3, i8 poison>}
; run: @add(<i8 poison, i8 4>, splat (i8 1)) -> {<i8 poison, i8 5>}
define <2 x i8> @add(<2 x i8> %a, <2 x i8> %b) {
  %r = add nsw <2 x i8> %a, %b
  ret <2 x i8> %r
}

; UB in one element is UB.
; run: @udiv(<i8 2, i8 3>) -> {<i8 3, i8 2>}
; run: @udiv(<i8 2, i8 0>) -> {ub}
; run: @udiv(<i8 poison, i8 1>) -> {ub}
define <2 x i8> @udiv(<2 x i8> %b) {
  %r = udiv <2 x i8> splat (i8 6), %b
  ret <2 x i8> %r
}

; run: @select(<i8 -1, i8 1, i8 poison>) -> {<i8 10, i8 21, i8 poison>}
define <3 x i8> @select(<3 x i8> %x) {
  %c = icmp slt <3 x i8> %x, zeroinitializer
  %r = select <3 x i1> %c, <3 x i8> <i8 10, i8 poison, i8 12>, <3 x i8> <i8 poison, i8 21, i8 22>
  ret <3 x i8> %r
}

; run: @freeze() -> {<i1 false, i1 true>, <i1 true, i1 true>}
define <2 x i1> @freeze() {
  %r = freeze <2 x i1> <i1 poison, i1 true>
  ret <2 x i1> %r
}

; The index is unsigned.
; run: @extract(0) -> {5}
; run: @extract(1) -> {poison}
; run: @extract(2) -> {7}
; run: @extract(3) -> {poison}
; run: @extract(-1) -> {poison}
; run: @extract(poison) -> {poison}
define i8 @extract(i8 %i) {
  %r = extractelement <3 x i8> <i8 5, i8 poison, i8 7>, i8 %i
  ret i8 %r
}

; run: @insert(9, 1) -> {<i8 1, i8 9>}
; run: @insert(poison, 0) -> {<i8 poison, i8 2>}
; run: @insert(9, 2) -> {poison}
define <2 x i8> @insert(i8 %x, i32 %i) {
  %r = insertelement <2 x i8> <i8 1, i8 2>, i8 %x, i32 %i
  ret <2 x i8> %r
}

; run: @shuffle(<i8 1, i8 2>, <i8 poison, i8 4>) -> {<i8 4, i8 1, i8 poison, i8 poison>}
define <4 x i8> @shuffle(<2 x i8> %a, <2 x i8> %b) {
  %r = shufflevector <2 x i8> %a, <2 x i8> %b, <4 x i32> <i32 3, i32 0, i32 poison, i32 2>
  ret <4 x i8> %r
}

; check: @keep_first => @keep_both -> proved
; check: @keep_both => @keep_first -> fails
define <2 x i8> @keep_first(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}

define <2 x i8> @keep_both(<2 x i8> %v) {
  ret <2 x i8> %v
}

; LangRef, "'bitcast .. to' Instruction": the first element is the lowest.
; run: @pack(<i1 true, i1 false, i1 true, i1 false>) -> {5}
; run: @pack(<i1 true, i1 false, i1 poison, i1 false>) -> {poison}
define i4 @pack(<4 x i1> %v) {
  %r = bitcast <4 x i1> %v to i4
  ret i4 %r
}

; run: @regroup(<i8 1, i8 2, i8 poison, i8 4>) -> {<i16 513, i16 poison>}
define <2 x i16> @regroup(<4 x i8> %v) {
  %r = bitcast <4 x i8> %v to <2 x i16>
  ret <2 x i16> %r
}

; run: @addresses(<i64 1, i64 3>) -> {<i64 4, i64 12>}
define <2 x i64> @addresses(<2 x i64> %i) {
  %p = getelementptr i32, ptr null, <2 x i64> %i
  %r = ptrtoint <2 x ptr> %p to <2 x i64>
  ret <2 x i64> %r
}

; run: @through_memory(<i16 poison, i16 8>) -> {<i16 poison, i16 8>}
define <2 x i16> @through_memory(<2 x i16> %v) {
  %p = alloca <2 x i16>
  store <2 x i16> %v, ptr %p
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

; run: @extract_at_poison(4) -> {poison}
; run: @insert_at_poison(4) -> {poison}
define i8 @extract_at_poison(i8 %i) {
  %index = or disjoint i8 %i, 4
  %r = extractelement <2 x i8> <i8 1, i8 2>, i8 %index
  ret i8 %r
}

define <2 x i8> @insert_at_poison(i8 %i) {
  %index = or disjoint i8 %i, 4
  %r = insertelement <2 x i8> <i8 1, i8 2>, i8 3, i8 %index
  ret <2 x i8> %r
}

; A flag is the same for each element.
; run: @ctlz(<i8 1, i8 0>) -> {<i8 7, i8 poison>}
define <2 x i8> @ctlz(<2 x i8> %v) {
  %r = call <2 x i8> @llvm.ctlz.v2i8(<2 x i8> %v, i1 true)
  ret <2 x i8> %r
}
