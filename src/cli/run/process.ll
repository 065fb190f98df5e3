; The process that a `main` runs in: one thread, an empty environment, no signals, and no standard error.
; Each definition stands in for a declaration of its name and type. A name with a space is private to this file.

declare i32 @putchar(i32)
declare ptr @malloc(i64)
declare ptr @aligned_alloc(i64, i64)
declare void @_exit(i32)
declare i64 @"write to a file"(i32, ptr, i64)

@"the errno" = global i32 0
; The latest of a list. Each holds the one before, a function, whether that takes an argument, and the argument.
@"exit handlers" = global ptr null

define ptr @__errno_location() {
  ret ptr @"the errno"
}

define i64 @write(i32 %file, ptr %bytes, i64 %count) {
entry:
  switch i32 %file, label %elsewhere [ i32 1, label %next
                                       i32 2, label %done ]
next:
  %i = phi i64 [ 0, %entry ], [ %after, %print ]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %print, label %done
print:
  %at = getelementptr i8, ptr %bytes, i64 %i
  %byte = load i8, ptr %at
  %character = zext i8 %byte to i32
  call i32 @putchar(i32 %character)
  %after = add i64 %i, 1
  br label %next
done:
  ret i64 %count
elsewhere:
  %written = call i64 @"write to a file"(i32 %file, ptr %bytes, i64 %count)
  ret i64 %written
}

define ptr @memrchr(ptr %bytes, i32 %character, i64 %count) {
entry:
  %wanted = trunc i32 %character to i8
  br label %next
next:
  %left = phi i64 [ %count, %entry ], [ %i, %look ]
  %more = icmp ne i64 %left, 0
  br i1 %more, label %look, label %done
look:
  %i = sub i64 %left, 1
  %at = getelementptr i8, ptr %bytes, i64 %i
  %byte = load i8, ptr %at
  %found = icmp eq i8 %byte, %wanted
  br i1 %found, label %done, label %next
done:
  %result = phi ptr [ null, %next ], [ %at, %look ]
  ret ptr %result
}

define i32 @posix_memalign(ptr %result, i64 %align, i64 %size) {
  %block = call ptr @aligned_alloc(i64 %align, i64 %size)
  store ptr %block, ptr %result
  %failed = icmp eq ptr %block, null
  %error = select i1 %failed, i32 12, i32 0 ; ENOMEM
  ret i32 %error
}

define ptr @getenv(ptr %name) {
  ret ptr null
}

; The same bytes in every run.
define i64 @getrandom(ptr %bytes, i64 %count, i32 %flags) {
  call void @llvm.memset.p0.i64(ptr %bytes, i8 42, i64 %count, i1 false)
  ret i64 %count
}

define i32 @gettid() {
  ret i32 1
}

define i64 @pthread_self() {
  ret i64 1
}

define i64 @sysconf(i32 %name) {
  %is_page_size = icmp eq i32 %name, 30
  %value = select i1 %is_page_size, i64 4096, i64 -1
  ret i64 %value
}

; No file is ready.
define i32 @poll(ptr %files, i64 %count, i32 %timeout) {
entry:
  br label %next
next:
  %i = phi i64 [ 0, %entry ], [ %after, %clear ]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %clear, label %done
clear:
  %revents = getelementptr { i32, i16, i16 }, ptr %files, i64 %i, i32 2
  store i16 0, ptr %revents
  %after = add i64 %i, 1
  br label %next
done:
  ret i32 0
}

; No signal ever comes, and the handler before was SIG_DFL. Rust declares a handler as an integer.
define i64 @signal(i32 %signal, i64 %handler) {
  ret i64 0
}

; Rust's runtime tries these three to guard the stack, and goes on without them.
define i32 @sigaction(i32 %signal, ptr %new, ptr %old) {
  store i32 38, ptr @"the errno" ; ENOSYS
  ret i32 -1
}

define i32 @sigaltstack(ptr %new, ptr %old) {
  store i32 38, ptr @"the errno"
  ret i32 -1
}

define i32 @pthread_getattr_np(i64 %thread, ptr %attributes) {
  ret i32 38
}

define i32 @_Unwind_RaiseException(ptr %exception) personality ptr null {
  %thrown = insertvalue { ptr, i32 } zeroinitializer, ptr %exception, 0
  resume { ptr, i32 } %thrown
}

define i32 @"add an exit handler"(ptr %function, i1 %takes_argument, ptr %argument) {
  %handler = call ptr @malloc(i64 32)
  %failed = icmp eq ptr %handler, null
  br i1 %failed, label %done, label %add
add:
  %before = load ptr, ptr @"exit handlers"
  %1 = insertvalue { ptr, ptr, i1, ptr } poison, ptr %before, 0
  %2 = insertvalue { ptr, ptr, i1, ptr } %1, ptr %function, 1
  %3 = insertvalue { ptr, ptr, i1, ptr } %2, i1 %takes_argument, 2
  %4 = insertvalue { ptr, ptr, i1, ptr } %3, ptr %argument, 3
  store { ptr, ptr, i1, ptr } %4, ptr %handler
  store ptr %handler, ptr @"exit handlers"
  br label %done
done:
  %error = sext i1 %failed to i32
  ret i32 %error
}

define void @"run the exit handlers"() {
  br label %next
next:
  %latest = load ptr, ptr @"exit handlers"
  %more = icmp ne ptr %latest, null
  br i1 %more, label %take, label %done
take:
  %handler = load { ptr, ptr, i1, ptr }, ptr %latest
  %before = extractvalue { ptr, ptr, i1, ptr } %handler, 0
  %function = extractvalue { ptr, ptr, i1, ptr } %handler, 1
  %takes_argument = extractvalue { ptr, ptr, i1, ptr } %handler, 2
  %argument = extractvalue { ptr, ptr, i1, ptr } %handler, 3
  store ptr %before, ptr @"exit handlers"
  br i1 %takes_argument, label %with, label %without
with:
  call void %function(ptr %argument)
  br label %next
without:
  call void %function()
  br label %next
done:
  ret void
}

define i32 @atexit(ptr %function) {
  %error = call i32 @"add an exit handler"(ptr %function, i1 false, ptr null)
  ret i32 %error
}

define i32 @__cxa_atexit(ptr %function, ptr %argument, ptr %library) {
  %error = call i32 @"add an exit handler"(ptr %function, i1 true, ptr %argument)
  ret i32 %error
}

define i32 @__cxa_thread_atexit_impl(ptr %function, ptr %argument, ptr %library) {
  %error = call i32 @"add an exit handler"(ptr %function, i1 true, ptr %argument)
  ret i32 %error
}

define void @exit(i32 %status) {
  call void @"run the exit handlers"()
  call void @_exit(i32 %status)
  unreachable
}

define i32 @__cxa_guard_acquire(ptr %guard) {
  %state = load i8, ptr %guard
  %is_first = icmp eq i8 %state, 0
  %result = zext i1 %is_first to i32
  ret i32 %result
}

define void @__cxa_guard_release(ptr %guard) {
  store i8 1, ptr %guard
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
