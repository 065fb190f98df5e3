; Counts ROUNDS pseudo-random numbers into SLOTS slots, and prints a hash of the counts that it saw.
; The benchmark fills in both words.
@slots = internal global [SLOTS x i32] zeroinitializer
@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal i64 @next(i64 %state) {
  %a = shl i64 %state, 13
  %b = xor i64 %a, %state
  %c = lshr i64 %b, 7
  %d = xor i64 %c, %b
  %e = shl i64 %d, 17
  %f = xor i64 %e, %d
  ret i64 %f
}

define i32 @main() {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %round.next, %step ]
  %state = phi i64 [ 88172645463325252, %entry ], [ %random, %step ]
  %hash = phi i32 [ 0, %entry ], [ %hash.next, %step ]
  %random = call i64 @next(i64 %state)
  %index = urem i64 %random, SLOTS
  %slot = getelementptr inbounds i32, ptr @slots, i64 %index
  %count = load i32, ptr %slot
  %is.full = icmp ugt i32 %count, 200
  br i1 %is.full, label %step, label %add
add:
  %more = add nuw i32 %count, 1
  store i32 %more, ptr %slot
  br label %step
step:
  %scaled = mul i32 %hash, 31
  %hash.next = add i32 %scaled, %count
  %round.next = add nuw nsw i32 %round, 1
  %is.done = icmp eq i32 %round.next, ROUNDS
  br i1 %is.done, label %exit, label %loop
exit:
  %written = call i32 (ptr, ...) @printf(ptr @format, i32 %hash.next)
  ret i32 0
}
