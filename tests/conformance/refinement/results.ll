; A result has the source's type and value, and a pointer reaches all that the source's does.

%pair = type { i8, i8 }
%couple = type { i8, i8 }

declare ptr @_Znwm(i64)
declare void @use(ptr, ptr)

; check: @pair => @couple -> proved
define %pair @pair() {
  ret %pair zeroinitializer
}

define %couple @couple() {
  ret %couple zeroinitializer
}

; check: @same => @next -> fails
; check: @same => @address_alone -> fails
; check: @address_alone => @same -> proved
; check: @same => @address_alone [provenance=none] -> proved
define ptr @same(ptr noundef %p) {
  ret ptr %p
}

define ptr @next(ptr noundef %p) {
  %r = getelementptr i8, ptr %p, i64 1
  ret ptr %r
}

define ptr @address_alone(ptr noundef %p) {
  %address = ptrtoint ptr %p to i64
  %r = getelementptr i8, ptr null, i64 %address
  ret ptr %r
}

; check: @new => @new_by_integer -> refines
; check: @new => @new_next -> fails
; check: @new => @new_next [provenance=none] -> fails
; check: @new => @new_address -> fails
; check: @new_address => @new -> proved
define ptr @new() {
  %r = call ptr @_Znwm(i64 2)
  ret ptr %r
}

define ptr @new_next() {
  %p = call ptr @_Znwm(i64 2)
  %r = getelementptr i8, ptr %p, i64 1
  ret ptr %r
}

define ptr @new_by_integer() {
  %p = call ptr @_Znwm(i64 2)
  %address = ptrtoint ptr %p to i64
  %r = inttoptr i64 %address to ptr
  ret ptr %r
}

define ptr @new_address() {
  %p = call ptr @_Znwm(i64 2)
  %r = call ptr @address_alone(ptr %p)
  ret ptr %r
}

; A dangling pointer reaches nothing.
; check: @local => @local_address -> refines
define ptr @local() {
  %r = alloca i8
  ret ptr %r
}

define ptr @local_address() {
  %p = alloca i8
  %r = call ptr @address_alone(ptr %p)
  ret ptr %r
}

; check: @pass_two => @pass_two_swapped -> proved
; check: @pass_two => @pass_one_twice -> fails
define void @pass_two() {
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  store i8 2, ptr %b
  call void @use(ptr %a, ptr %b)
  ret void
}

define void @pass_two_swapped() {
  %b = alloca i8
  %a = alloca i8
  store i8 1, ptr %a
  store i8 2, ptr %b
  call void @use(ptr %a, ptr %b)
  ret void
}

define void @pass_one_twice() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr %a, ptr %a)
  ret void
}
