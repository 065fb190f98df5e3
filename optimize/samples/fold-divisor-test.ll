define i8 @share(i8 noundef %sweets, i8 noundef %children) {
  %each = udiv i8 %sweets, %children
  %nobody = icmp eq i8 %children, 0
  %result = select i1 %nobody, i8 -1, i8 %each
  ret i8 %result
}
