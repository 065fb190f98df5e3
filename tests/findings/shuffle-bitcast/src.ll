; run: @f(<i16 0, i16 0, i16 0>) -> {0}

define i12 @f(<3 x i16> %x) {
  %v0 = shufflevector <3 x i16> %x, <3 x i16> poison, <3 x i32> splat (i32 1)
  %v1 = bitcast <3 x i16> %v0 to <4 x i12>
  %v2 = extractelement <4 x i12> %v1, i8 3
  ret i12 %v2
}
