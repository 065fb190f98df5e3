@a1.f16.1 = global half 0xH0000, align 2

define i1 @f(i1 %x, ptr %y) {
  %v0 = icmp eq ptr %y, @a1.f16.1
  %v1 = select i1 %v0, ptr @a1.f16.1, ptr %y
  store half 0xH3C00, ptr %v1, align 2
  ret i1 %x
}
