; run: @f(2) -> {<i8 poison, i8 0>}

define <2 x i8> @f(i8 %x) {
  %v0 = insertelement <2 x i8> splat (i8 1), i8 %x, i8 1
  %v1 = mul <2 x i8> %v0, splat (i8 -128)
  %v2 = sub nsw <2 x i8> <i8 0, i8 0>, %v1
  ret <2 x i8> %v2
}
