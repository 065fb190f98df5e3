; run: @f(<i32 14>) -> {<i8 14, i8 14>}

source_filename = "input"

define <2 x i8> @f(<1 x i32> %x) {
  %v0 = trunc <1 x i32> %x to <1 x i8>
  %v1 = shufflevector <1 x i8> %v0, <1 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %v1
}
