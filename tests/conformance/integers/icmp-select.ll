; LangRef, "'icmp' Instruction" and "'select' Instruction".

; From the highest bit down: eq, ne, ugt, uge, ult, ule, sgt, sge, slt, sle.
; run: @compare(5, 5) -> {0x255}
; run: @compare(1, 2) -> {0x133}
; run: @compare(2, 1) -> {0x1cc}
; run: @compare(-1, 1) -> {0x1c3}
; run: @compare(1, -1) -> {0x13c}
; run: @compare(poison, 1) -> {poison}
define i32 @compare(i8 %a, i8 %b) {
  %eq = icmp eq i8 %a, %b
  %ne = icmp ne i8 %a, %b
  %ugt = icmp ugt i8 %a, %b
  %uge = icmp uge i8 %a, %b
  %ult = icmp ult i8 %a, %b
  %ule = icmp ule i8 %a, %b
  %sgt = icmp sgt i8 %a, %b
  %sge = icmp sge i8 %a, %b
  %slt = icmp slt i8 %a, %b
  %sle = icmp sle i8 %a, %b
  %equality = call i32 @append(i32 0, i1 %eq, i1 %ne)
  %above = call i32 @append(i32 %equality, i1 %ugt, i1 %uge)
  %below = call i32 @append(i32 %above, i1 %ult, i1 %ule)
  %greater = call i32 @append(i32 %below, i1 %sgt, i1 %sge)
  %r = call i32 @append(i32 %greater, i1 %slt, i1 %sle)
  ret i32 %r
}

define i32 @append(i32 %bits, i1 %high, i1 %low) {
  %shifted = shl i32 %bits, 2
  %two = select i1 %high, i32 2, i32 0
  %one = zext i1 %low to i32
  %both = or i32 %two, %one
  %r = or i32 %shifted, %both
  ret i32 %r
}

; run: @samesign(-2, -1) -> {true}
; run: @samesign(1, 0) -> {false}
; run: @samesign(0, -1) -> {poison}
; check: @samesign => @signed -> proved
; check: @signed => @samesign -> fails
define i1 @samesign(i8 %a, i8 %b) {
  %r = icmp samesign ult i8 %a, %b
  ret i1 %r
}

define i1 @signed(i8 %a, i8 %b) {
  %r = icmp slt i8 %a, %b
  ret i1 %r
}

; Only the arm that is picked passes on its poison.
; run: @select(true, 1, poison) -> {1}
; run: @select(false, 1, poison) -> {poison}
; run: @select(false, poison, 2) -> {2}
; run: @select(poison, 1, 1) -> {poison}
; run: @select(undef, 1, 2) -> {1, 2}
define i8 @select(i1 %c, i8 %a, i8 %b) {
  %r = select i1 %c, i8 %a, i8 %b
  ret i8 %r
}

; check: @logical_and => @and -> fails
; check: @logical_and => @and_frozen -> proved
; check: @and => @logical_and -> proved
define i1 @logical_and(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

define i1 @and(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

define i1 @and_frozen(i1 %a, i1 %b) {
  %frozen = freeze i1 %b
  %r = and i1 %a, %frozen
  ret i1 %r
}
