define i1 @src(i8 noundef %a, i8 noundef %b, i8 noundef %c) {
  %left = add nsw i8 %a, %c
  %right = add nsw i8 %b, %c
  %less = icmp slt i8 %left, %right
  ret i1 %less
}

define i1 @tgt(i8 noundef %a, i8 noundef %b, i8 noundef %c) {
  %less = icmp slt i8 %a, %b
  ret i1 %less
}
