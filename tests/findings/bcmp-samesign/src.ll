target datalayout = "e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @memcmp(ptr, ptr, i64)

define i1 @f(ptr %x, ptr %y) {
  %v0 = call i32 @memcmp(ptr %x, ptr %y, i64 4)
  %v1 = icmp samesign eq i32 %v0, 0
  ret i1 %v1
}
