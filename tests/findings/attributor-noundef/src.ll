; run: @f(poison) -> {poison}

define i1 @f(i1 %x) {
  %v0 = select i1 %x, i1 true, i1 false
  ret i1 %v0
}
