; LangRef, "Function Attributes": `mustprogress`; and "'llvm.loop.mustprogress' Metadata".

; run: @sum(0) -> {0}
; run: @sum(20000) -> {199990000}
; check: @sum => @sum_with_a_slip -> fails
define i32 @sum(i16 noundef %n) {
entry:
  br label %head
head:
  %i = phi i16 [ 0, %entry ], [ %next, %head ]
  %sum = phi i32 [ 0, %entry ], [ %more, %head ]
  %wide = zext i16 %i to i32
  %more = add i32 %sum, %wide
  %next = add i16 %i, 1
  %done = icmp eq i16 %i, %n
  br i1 %done, label %exit, label %head
exit:
  ret i32 %sum
}

; The sum is kept in 24 bits, which is enough for some thousands of laps.
define i32 @sum_with_a_slip(i16 noundef %n) {
entry:
  br label %head
head:
  %i = phi i16 [ 0, %entry ], [ %next, %head ]
  %sum = phi i24 [ 0, %entry ], [ %more, %head ]
  %wide = zext i16 %i to i24
  %more = add i24 %sum, %wide
  %next = add i16 %i, 1
  %done = icmp eq i16 %i, %n
  br i1 %done, label %exit, label %head
exit:
  %r = zext i24 %sum to i32
  ret i32 %r
}

; Every path of this loop ends within nine laps.
; check: @count_bits => @ctpop -> proved
define i8 @count_bits(i8 noundef %x) {
entry:
  br label %head
head:
  %rest = phi i8 [ %x, %entry ], [ %fewer, %head ]
  %count = phi i8 [ 0, %entry ], [ %next, %head ]
  %below = add i8 %rest, -1
  %fewer = and i8 %rest, %below
  %next = add i8 %count, 1
  %done = icmp eq i8 %rest, 0
  br i1 %done, label %exit, label %head
exit:
  ret i8 %count
}

define i8 @ctpop(i8 noundef %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

; run: @spin(true) -> {diverge}
; run: @spin(false) -> {void}
; check: @spin => @return -> fails
; check: @return => @spin -> fails
define void @spin(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @return(i1 noundef %c) {
  ret void
}

; run: @function_must_progress(true) -> {ub}
; check: @function_must_progress => @return -> refines
; check: @spin => @function_must_progress -> fails
define void @function_must_progress(i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; run: @loop_must_progress(true) -> {ub}
; run: @loop_must_progress(false) -> {void}
define void @loop_must_progress(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; An odd counter never meets zero.
; run: @count_by_two(1) -> {diverge}
; run: @count_by_two(2) -> {void}
define void @count_by_two(i8 %start) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %done = icmp eq i8 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
