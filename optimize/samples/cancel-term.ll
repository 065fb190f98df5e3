define i1 @ends_sooner(i8 %first, i8 %second, i8 %length) {
  %first.end = add nsw i8 %first, %length
  %second.end = add nsw i8 %length, %second
  %sooner = icmp slt i8 %first.end, %second.end
  ret i1 %sooner
}

define i1 @grows(i8 %x) {
  %next = add nsw i8 %x, 1
  %grew = icmp sgt i8 %next, %x
  ret i1 %grew
}
