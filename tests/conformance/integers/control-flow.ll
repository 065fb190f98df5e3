; LangRef, "Terminator Instructions" and "'phi' Instruction".

; run: @branch(true) -> {1}
; run: @branch(false) -> {2}
; run: @branch(poison) -> {ub}
; run: @branch(undef) -> {ub}
; check: @branch => @select -> proved
; check: @select => @branch -> fails
define i8 @branch(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 2
}

define i8 @select(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}

; run: @branch_frozen(poison) -> {1, 2}
; check: @select => @branch_frozen -> proved
define i8 @branch_frozen(i1 %c) {
  %f = freeze i1 %c
  br i1 %f, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 2
}

; The condition depends on undef, but has only one value.
; run: @branch_on_masked_undef() -> {1}
define i8 @branch_on_masked_undef() {
  %odd = or i8 undef, 1
  %c = icmp ne i8 %odd, 0
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 2
}

; run: @switch(0) -> {10}
; run: @switch(-1) -> {20}
; run: @switch(7) -> {20}
; run: @switch(3) -> {30}
; run: @switch(4) -> {ub}
; run: @switch(poison) -> {ub}
define i8 @switch(i8 %x) {
entry:
  switch i8 %x, label %end [ i8 0, label %zero i8 -1, label %other i8 7, label %other i8 4, label %never ]
zero:
  br label %end
other:
  br label %end
never:
  unreachable
end:
  %r = phi i8 [ 10, %zero ], [ 20, %other ], [ 30, %entry ]
  ret i8 %r
}

; The phis of a block take their values at once.
; run: @swap(1) -> {1}
; run: @swap(2) -> {2}
; run: @swap(1001) -> {1}
define i8 @swap(i32 %laps) {
entry:
  br label %loop
loop:
  %a = phi i8 [ 1, %entry ], [ %b, %loop ]
  %b = phi i8 [ 2, %entry ], [ %a, %loop ]
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %laps
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %a
}

; run: @indirect(true) -> {1}
; run: @indirect(false) -> {2}
; run: @indirect(poison) -> {ub}
define i8 @indirect(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@indirect, %one), ptr blockaddress(@indirect, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}
