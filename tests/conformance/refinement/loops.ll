; A loop is proved where it has a small bound, and is otherwise tested. A late iteration still counts.

define i32 @count_to(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp uge i32 %i, %n
  br i1 %done, label %end, label %loop
end:
  ret i32 %i
}

; check: @count_short => @short -> proved
; check: @short => @count_short -> proved
define i32 @count_short(i5 noundef %n) {
  %wide = zext i5 %n to i32
  %r = call i32 @count_to(i32 %wide)
  ret i32 %r
}

define i32 @short(i5 noundef %n) {
  %r = zext i5 %n to i32
  ret i32 %r
}

; check: @count_long => @long -> tested
; check: @long => @count_long -> tested
; check: @count_long => @long_but_one -> fails
define i32 @count_long(i9 noundef %n) {
  %wide = zext i9 %n to i32
  %r = call i32 @count_to(i32 %wide)
  ret i32 %r
}

define i32 @long(i9 noundef %n) {
  %r = zext i9 %n to i32
  ret i32 %r
}

define i32 @long_but_one(i9 noundef %n) {
  %is = icmp eq i9 %n, 300
  %wrong = select i1 %is, i9 0, i9 %n
  %r = zext i9 %wrong to i32
  ret i32 %r
}

; A program without inputs has one run, which is followed to its end.
; check: @count_far => @far -> proved
; check: @count_far => @too_far -> fails
define i32 @count_far() {
  %r = call i32 @count_to(i32 60000)
  ret i32 %r
}

define i32 @far() {
  ret i32 60000
}

define i32 @too_far() {
  ret i32 60001
}

; check: @count_on => @on_wrongly -> fails
define i32 @count_on(i1 noundef %c) {
  %n = select i1 %c, i32 2000, i32 3000
  %r = call i32 @count_to(i32 %n)
  ret i32 %r
}

define i32 @on_wrongly(i1 noundef %c) {
  ret i32 0
}

; A block that few inputs reach is tested too.
; check: @rarely_count => @rarely_wrong -> fails
define i32 @rarely_count(i32 noundef %x) {
  %high = lshr i32 %x, 7
  %mixed = xor i32 %x, %high
  %hash = mul i32 %mixed, 77
  %is = icmp eq i32 %hash, 123456789
  br i1 %is, label %rare, label %usual
rare:
  %low = and i32 %x, 63
  %n = add i32 %low, 300
  %r = call i32 @count_to(i32 %n)
  ret i32 %r
usual:
  ret i32 0
}

define i32 @rarely_wrong(i32 noundef %x) {
  ret i32 0
}

; This loop runs once unless the argument is undef.
; check: @nothing => @count_difference [no-poison-inputs, no-undef-inputs] -> proved
; check: @nothing => @count_difference [no-poison-inputs] -> tested
define void @nothing(i9 %x) {
  ret void
}

define void @count_difference(i9 %x) {
  %difference = sub i9 %x, %x
  %n = freeze i9 %difference
  %r = call i32 @count_long(i9 %n)
  ret void
}

; check: @count_further => @further -> proved
define i32 @count_further(i7 noundef %n) {
  %wide = zext i7 %n to i32
  %r = call i32 @count_to(i32 %wide)
  ret i32 %r
}

define i32 @further(i7 noundef %n) {
  %r = zext i7 %n to i32
  ret i32 %r
}
