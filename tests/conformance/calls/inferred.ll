; LangRef, "Function Attributes" and "Parameter Attributes": a function may claim only what holds of its callees.

declare void @any(ptr)
declare void @harmless(ptr readnone captures(none)) nofree nosync willreturn nounwind memory(inaccessiblemem: readwrite)
declare void @reader(ptr readonly captures(none)) nofree
declare void @writer(ptr writeonly captures(none)) nofree memory(argmem: write, inaccessiblemem: readwrite)
declare void @arguments(ptr) memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @globals(ptr readnone)

; check: @call_any => @any_readonly -> fails
; check: @call_any => @any_writeonly -> fails
; check: @call_any => @any_uncaptured -> fails
; check: @call_any => @any_nosync -> fails
; check: @call_any => @any_willreturn -> fails
; check: @call_any => @any_arguments -> fails
; check: @call_any => @any_not_hidden -> fails
; check: @any_willreturn => @call_any -> proved
define void @call_any(ptr %p) {
  call void @any(ptr %p)
  ret void
}

define void @any_readonly(ptr readonly %p) {
  call void @any(ptr %p)
  ret void
}

define void @any_writeonly(ptr writeonly %p) {
  call void @any(ptr %p)
  ret void
}

define void @any_uncaptured(ptr captures(none) %p) {
  call void @any(ptr %p)
  ret void
}

define void @any_nosync(ptr %p) nosync {
  call void @any(ptr %p)
  ret void
}

define void @any_willreturn(ptr %p) willreturn {
  call void @any(ptr %p)
  ret void
}

define void @any_arguments(ptr %p) memory(argmem: readwrite, inaccessiblemem: readwrite) {
  call void @any(ptr %p)
  ret void
}

define void @any_not_hidden(ptr %p) memory(readwrite, inaccessiblemem: none, errnomem: none) {
  call void @any(ptr %p)
  ret void
}

; check: @call_harmless => @harmless_claimed -> proved
define void @call_harmless(ptr %p) {
  call void @harmless(ptr %p)
  ret void
}

define void @harmless_claimed(ptr readnone nofree captures(none) %p) nofree nosync willreturn nounwind memory(inaccessiblemem: readwrite) {
  call void @harmless(ptr %p)
  ret void
}

; check: @call_reader => @reader_readonly -> proved
; check: @call_reader => @reader_writeonly -> fails
; check: @call_reader => @reader_readnone -> fails
define void @call_reader(ptr %p) {
  call void @reader(ptr %p)
  ret void
}

define void @reader_readonly(ptr readonly captures(none) %p) nofree {
  call void @reader(ptr %p)
  ret void
}

define void @reader_writeonly(ptr writeonly %p) {
  call void @reader(ptr %p)
  ret void
}

define void @reader_readnone(ptr readnone %p) {
  call void @reader(ptr %p)
  ret void
}

; check: @call_writer => @writer_writeonly -> proved
; check: @call_writer => @writer_readonly -> fails
define void @call_writer(ptr %p) {
  call void @writer(ptr %p)
  ret void
}

define void @writer_writeonly(ptr writeonly %p) memory(argmem: write, inaccessiblemem: readwrite) {
  call void @writer(ptr %p)
  ret void
}

define void @writer_readonly(ptr readonly %p) {
  call void @writer(ptr %p)
  ret void
}

; What a callee makes of bytes that are yet to be initialized is unknown, so such a claim is never proved.
; check: @read_then_write => @read_then_initialize -> tested
; check: @write_then_read => @initialize_then_read -> proved
define void @read_then_write(ptr %p) {
  call void @reader(ptr %p)
  store i8 1, ptr %p
  ret void
}

define void @read_then_initialize(ptr initializes((0, 1)) %p) {
  call void @reader(ptr %p)
  store i8 1, ptr %p
  ret void
}

define void @write_then_read(ptr %p) {
  store i8 1, ptr %p
  call void @reader(ptr %p)
  ret void
}

define void @initialize_then_read(ptr initializes((0, 1)) %p) {
  store i8 1, ptr %p
  call void @reader(ptr %p)
  ret void
}

; A constant may be read in spite of `writeonly`.
@constant = constant i8 1

; check: @read_constant => @read_constant_writeonly -> proved
define void @read_constant() {
  call void @reader(ptr @constant)
  ret void
}

define void @read_constant_writeonly() {
  call void @reader_writeonly(ptr @constant)
  ret void
}

; A callee may free what it is given, or any other memory that it may write.
; check: @call_arguments => @arguments_nofree -> fails
; check: @call_arguments => @argument_nofree -> fails
; check: @call_globals => @globals_nofree -> fails
; check: @call_globals => @globals_argument_nofree -> proved
; check: @call_arguments_with_null => @with_null_nofree -> proved
define void @call_arguments(ptr %p) {
  call void @arguments(ptr %p)
  ret void
}

define void @arguments_nofree(ptr %p) nofree {
  call void @arguments(ptr %p)
  ret void
}

define void @argument_nofree(ptr nofree %p) {
  call void @arguments(ptr %p)
  ret void
}

define void @call_globals(ptr %p) {
  call void @globals(ptr %p)
  ret void
}

define void @globals_nofree(ptr %p) nofree {
  call void @globals(ptr %p)
  ret void
}

define void @globals_argument_nofree(ptr nofree %p) {
  call void @globals(ptr %p)
  ret void
}

define void @call_arguments_with_null() {
  call void @arguments(ptr null)
  ret void
}

define void @with_null_nofree() nofree {
  call void @arguments(ptr null)
  ret void
}

; A call is `tail` only if the callee cannot reach the caller's stack.
; check: @lend_local => @lend_local_tail -> fails
; check: @fill_local => @fill_local_tail -> fails
; check: @name_local => @name_local_tail -> proved
; check: @after_escape => @after_escape_tail -> fails
; check: @after_loan => @after_loan_tail -> proved
define void @lend_local() {
  %p = alloca i8
  call void @reader(ptr %p)
  ret void
}

define void @lend_local_tail() {
  %p = alloca i8
  tail call void @reader(ptr %p)
  ret void
}

define void @fill_local() {
  %p = alloca i8
  call void @writer(ptr %p)
  ret void
}

define void @fill_local_tail() {
  %p = alloca i8
  tail call void @writer(ptr %p)
  ret void
}

define void @name_local() {
  %p = alloca i8
  call void @harmless(ptr %p)
  ret void
}

define void @name_local_tail() {
  %p = alloca i8
  tail call void @harmless(ptr %p)
  ret void
}

define void @after_escape() {
  %p = alloca i8
  call void @any(ptr %p)
  call void @any(ptr null)
  ret void
}

define void @after_escape_tail() {
  %p = alloca i8
  call void @any(ptr %p)
  tail call void @any(ptr null)
  ret void
}

define void @after_loan() {
  %p = alloca i8
  call void @reader(ptr %p)
  call void @any(ptr null)
  ret void
}

define void @after_loan_tail() {
  %p = alloca i8
  call void @reader(ptr %p)
  tail call void @any(ptr null)
  ret void
}

; check: @hidden_after_escape => @hidden_after_escape_tail -> proved
; check: @after_its_end => @after_its_end_tail -> proved
define void @hidden_after_escape() {
  %p = alloca i8
  call void @any(ptr %p)
  call void @harmless(ptr null)
  ret void
}

define void @hidden_after_escape_tail() {
  %p = alloca i8
  call void @any(ptr %p)
  tail call void @harmless(ptr null)
  ret void
}

define void @after_its_end() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @any(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @any(ptr null)
  ret void
}

define void @after_its_end_tail() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @any(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  tail call void @any(ptr null)
  ret void
}

; A callee that writes no memory and returns no pointer has nowhere to keep one.
declare void @look(ptr) memory(argmem: read) nounwind willreturn

; check: @call_look => @look_uncaptured -> proved
define void @call_look(ptr %p) {
  call void @look(ptr %p)
  ret void
}

define void @look_uncaptured(ptr captures(none) %p) {
  call void @look(ptr %p)
  ret void
}

; A local that has not escaped is reached through no other pointer.
; check: @pass_local => @pass_local_noalias -> proved
define void @pass_local() {
  %p = alloca i8
  call void @write_then_read(ptr %p)
  ret void
}

define void @pass_local_noalias() {
  %p = alloca i8
  call void @write_then_read(ptr noalias %p)
  ret void
}
