define i8 @clear(i8 %x, i8 %y) {
  %none = and i8 %x, 0
  %result = or i8 %none, %y
  ret i8 %result
}
