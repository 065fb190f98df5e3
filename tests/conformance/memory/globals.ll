; LangRef, "Global Variables", "Aliases" and "Constant Expressions".

@counter = global i32 5
@table = constant [3 x i16] [i16 10, i16 20, i16 30]
@last = constant ptr getelementptr inbounds ([3 x i16], ptr @table, i64 0, i64 2)
@middle = alias i16, getelementptr (i8, ptr @table, i64 2)

; A run starts from the initializers. A check is about a call at any time.
; run: @read() -> {5}
; check: @read => @five -> fails
define i32 @read() {
  %r = load i32, ptr @counter
  ret i32 %r
}

define i32 @five() {
  ret i32 5
}

; run: @look_up(1) -> {20}
; run: @look_up(3) -> {ub}
; check: @look_up => @compute -> proved
define i16 @look_up(i64 %i) {
  %p = getelementptr inbounds i16, ptr @table, i64 %i
  %r = load i16, ptr %p
  ret i16 %r
}

define i16 @compute(i64 %i) {
  %short = trunc i64 %i to i16
  %tens = mul i16 %short, 10
  %r = add i16 %tens, 10
  ret i16 %r
}

; run: @indirect() -> {50}
define i16 @indirect() {
  %p = load ptr, ptr @last
  %a = load i16, ptr %p
  %b = load i16, ptr @middle
  %r = add i16 %a, %b
  ret i16 %r
}

; run: @write_constant() -> {ub}
define void @write_constant() {
  store i16 11, ptr @table
  ret void
}

; What is left in memory is part of a behaviour.
; check: @write_twice => @write_once -> proved
; check: @write_once => @nothing -> fails
; check: @write_poison => @nothing -> proved
; check: @nothing => @write_poison -> fails
define void @write_twice() {
  store i32 1, ptr @counter
  store i32 2, ptr @counter
  ret void
}

define void @write_once() {
  store i32 2, ptr @counter
  ret void
}

define void @write_poison() {
  store i32 poison, ptr @counter
  ret void
}

define void @nothing() {
  ret void
}

; LangRef, "Volatile Memory Accesses".
; check: @volatile_twice => @volatile_once -> fails
; check: @volatile_once => @write_once -> fails
define void @volatile_twice() {
  store volatile i32 2, ptr @counter
  store volatile i32 2, ptr @counter
  ret void
}

define void @volatile_once() {
  store volatile i32 2, ptr @counter
  ret void
}
