; LangRef, "'store' Instruction": each byte lands in its place, even where the address depends on a choice.

; run: @second_byte() -> {2}
define i8 @second_byte() {
  %buffer = alloca [8 x i8], align 4
  %pick = freeze i1 poison
  %far = getelementptr i8, ptr %buffer, i64 4
  %place = select i1 %pick, ptr %buffer, ptr %far
  store i32 67305985, ptr %place
  %word = load i32, ptr %place
  %shifted = lshr i32 %word, 8
  %r = trunc i32 %shifted to i8
  ret i8 %r
}

; check: @pick_pointer => @pick_offset -> refines
define void @pick_pointer(ptr noundef %p) {
  %pick = freeze i1 poison
  %far = getelementptr i8, ptr %p, i64 4
  %place = select i1 %pick, ptr %p, ptr %far
  store i32 67305985, ptr %place
  ret void
}

define void @pick_offset(ptr noundef %p) {
  %pick = freeze i1 poison
  %offset = select i1 %pick, i64 0, i64 4
  %place = getelementptr i8, ptr %p, i64 %offset
  store i32 67305985, ptr %place
  ret void
}
