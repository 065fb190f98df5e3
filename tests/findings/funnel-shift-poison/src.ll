; run: @f(<i64 0, i64 0>) -> {<i64 poison, i64 0>}

declare <2 x i64> @llvm.fshl.v2i64(<2 x i64>, <2 x i64>, <2 x i64>)

define <2 x i64> @f(<2 x i64> %x) {
  %v0 = zext <2 x i8> <i8 poison, i8 0> to <2 x i64>
  %v1 = call <2 x i64> @llvm.fshl.v2i64(<2 x i64> splat (i64 0), <2 x i64> %x, <2 x i64> %v0)
  ret <2 x i64> %v1
}
