define i1 @is_set(i8 %x) {
  %marked = or i8 %x, 1
  %set = icmp ne i8 %marked, 0
  ret i1 %set
}
