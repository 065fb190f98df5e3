@a2.i32.0 = global [2 x i32] zeroinitializer, align 4

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define i8 @f(i8 %x, ptr %y) {
  call void @llvm.memmove.p0.p0.i64(ptr @a2.i32.0, ptr %y, i64 4, i1 false)
  ret i8 %x
}
