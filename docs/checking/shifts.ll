define i8 @src(i8 %x) {
  %y = shl nuw nsw i8 %x, 2
  %r = lshr i8 %y, 1
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
