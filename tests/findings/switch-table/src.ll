; run: @f(-7) -> {0}

target datalayout = "e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i4 @f(i4 %x) {
b0:
  switch i4 %x, label %b1 [
    i4 2, label %b2
    i4 6, label %b3
    i4 -6, label %b4
    i4 -2, label %b3
  ]

b1:
  %v0 = phi i4 [ 0, %b0 ], [ 0, %b2 ], [ 1, %b3 ], [ 3, %b4 ]
  ret i4 %v0

b2:
  br label %b1

b3:
  br label %b1

b4:
  br label %b1
}
