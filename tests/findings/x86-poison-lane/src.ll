; run: @f(<half 0xHD300, half 0xH6BF2, half 0xH8696, half 0xHFC00>) -> {<i33 poison, i33 4068, i33 0, i33 poison>}

define <4 x i33> @f(<4 x half> %x) {
  %v0 = fptoui <4 x half> %x to <4 x i33>
  ret <4 x i33> %v0
}
