define void @unused_quotient(i8 noundef %x, i8 noundef %y) {
  %quotient = sdiv i8 %x, %y
  ret void
}

define void @unused_sum(i8 noundef %x, i8 noundef %y) {
  %sum = add nsw i8 %x, %y
  %double = shl i8 %sum, 1
  ret void
}

define void @unused_load(ptr noundef %cell) {
  %byte = load i8, ptr %cell
  ret void
}
