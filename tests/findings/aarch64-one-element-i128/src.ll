; run: @f(<i128 14>) -> {<i64 14, i64 0>}

source_filename = "input"

define <2 x i64> @f(<1 x i128> %x) {
  %v0 = bitcast <1 x i128> %x to <2 x i64>
  ret <2 x i64> %v0
}
