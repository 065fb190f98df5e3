; run: @f(<i48 -140737488355328>) -> {<i48 70368744177664>}

source_filename = "input"

define <1 x i48> @f(<1 x i48> %x) {
  %v0 = lshr <1 x i48> %x, splat (i48 1)
  ret <1 x i48> %v0
}
