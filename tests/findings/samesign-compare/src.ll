; run: @f(-127) -> {true}

declare void @llvm.assume(i1)

define i1 @f(i8 %x) {
  %v0 = icmp ugt i8 %x, 0
  call void @llvm.assume(i1 %v0)
  %v1 = add nsw i8 %x, -1
  %v2 = icmp samesign slt i8 %v1, -1
  ret i1 %v2
}
