; run: @f(<i1 true, i1 true, i1 true>) -> {-1}

declare i8 @llvm.vector.reduce.mul.v3i8(<3 x i8>)

define i8 @f(<3 x i1> %x) {
  %v0 = sext <3 x i1> %x to <3 x i8>
  %v1 = call i8 @llvm.vector.reduce.mul.v3i8(<3 x i8> %v0)
  ret i8 %v1
}
