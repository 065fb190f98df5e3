define <1 x i128> @f346(<1 x i128> %x) {
  %v0 = add <1 x i128> %x, %x
  ret <1 x i128> %v0
}
