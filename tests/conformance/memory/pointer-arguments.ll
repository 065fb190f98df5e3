; What a check assumes of pointer arguments: nothing.

@global = global i32 0

; check: @reload => @forward -> fails
; check: @reload_global => @forward_global -> fails
define i32 @reload(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i32 @reload_global(ptr %q) {
  store i32 1, ptr @global
  store i32 2, ptr %q
  %r = load i32, ptr @global
  ret i32 %r
}

define i32 @forward_global(ptr %q) {
  store i32 1, ptr @global
  store i32 2, ptr %q
  ret i32 1
}

; No argument points into an allocation that is made later.
; check: @reload_local => @forward_local -> proved
define i32 @reload_local(ptr %q) {
  %p = alloca i32
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @forward_local(ptr %q) {
  store i32 2, ptr %q
  ret i32 1
}

; check: @load_if => @load_always -> fails
; check: @load_always => @load_if -> proved
define i8 @load_if(i1 noundef %c, ptr %p) {
  br i1 %c, label %load, label %skip
load:
  %r = load i8, ptr %p
  ret i8 %r
skip:
  ret i8 0
}

define i8 @load_always(i1 noundef %c, ptr %p) {
  %x = load i8, ptr %p
  %r = select i1 %c, i8 %x, i8 0
  ret i8 %r
}

; check: @aligned => @unaligned -> proved
; check: @unaligned => @aligned -> fails
define i32 @aligned(ptr %p) {
  %r = load i32, ptr %p, align 4
  ret i32 %r
}

define i32 @unaligned(ptr %p) {
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

; The memory may be constant, so even a store that changes nothing cannot be added.
; check: @write_back => @only_read -> proved
; check: @only_read => @write_back -> fails
define void @write_back(ptr %p) {
  %x = load i8, ptr %p
  store i8 %x, ptr %p
  ret void
}

define void @only_read(ptr %p) {
  %x = load i8, ptr %p
  ret void
}

; A pointer in memory may point anywhere too.
; check: @reload_indirect => @forward_indirect -> fails
define i32 @reload_indirect(ptr %slot) {
  %q = load ptr, ptr %slot
  %r = call i32 @reload_global(ptr %q)
  ret i32 %r
}

define i32 @forward_indirect(ptr %slot) {
  %q = load ptr, ptr %slot
  %r = call i32 @forward_global(ptr %q)
  ret i32 %r
}
