; run: @f(1) -> {<i8 1, i8 1>}

define <2 x i8> @f(i8 %x) {
  %v0 = or i8 %x, 0
  %v1 = and i8 %x, 1
  %v2 = insertelement <2 x i8> poison, i8 %v0, i8 0
  %v3 = insertelement <2 x i8> %v2, i8 %v1, i8 1
  ret <2 x i8> %v3
}
