define i8 @f(<3 x i8> %x) {
  %v0 = extractelement <3 x i8> %x, i32 -2
  %v1 = extractelement <3 x i8> %x, i32 1
  %v2 = or i8 %v0, %v1
  ret i8 %v2
}
