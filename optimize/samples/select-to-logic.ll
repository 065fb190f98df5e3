define i1 @both(i1 %first, i1 %second) {
  %both = select i1 %first, i1 %second, i1 false
  ret i1 %both
}

define i1 @either(i1 %first, i1 %second) {
  %either = select i1 %first, i1 true, i1 %second
  ret i1 %either
}
