target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
source_filename = "everything.c"
$shared = comdat any
module asm "nop"

%outer = type { %"inner \C3\A9", [2 x <4 x i1>], ptr addrspace(1) }
%"inner \C3\A9" = type <{ i8, half }>
%hidden = type opaque

@text = private unnamed_addr constant [3 x i8] c"\22\FF\00", align 1
@shared = linkonce_odr hidden thread_local(initialexec) global %outer zeroinitializer, section ".tdata", comdat
@floats = global { half, bfloat, float, double, x86_fp80, fp128 } { half 0xH3C00, bfloat 0xR3F80, float 0x7FF4000000000000, double -1.500000e+00, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000 }
@wide = constant [2 x i128] [i128 -2, i128 18446744073709551616]
@distance = constant i64 sub (i64 ptrtoint (ptr getelementptr inbounds (i8, ptr @text, i64 1) to i64), i64 ptrtoint (ptr @wide to i64))
@target = global ptr blockaddress(@branches, %end)
@outside = external addrspace(1) global %hidden

@other = weak alias i8, ptr @text

declare i32 @printf(ptr noundef readonly captures(none), ...) nounwind memory(read, argmem: readwrite)

declare noalias ptr @allocate(i64, i64 allocalign) allocsize(0) allockind("alloc,aligned") "alloc-family"="mine"

define internal fastcc range(i8 -1, 5) i8 @arithmetic(i8 signext %x, <2 x float> nofpclass(nan pzero) %0) uwtable(sync) align 16 {
  %2 = add nuw nsw i8 %x, -1
  %"a b" = or disjoint i8 %2, poison
  %c = icmp samesign ult i8 %"a b", undef
  %f = fmul nnan nsz <2 x float> %0, splat (float 2.000000e+00)
  %g = fneg fast <2 x float> %f
  %h = fcmp uno <2 x float> %g, zeroinitializer
  %s = shufflevector <2 x i1> %h, <2 x i1> poison, <3 x i32> <i32 3, i32 0, i32 1>
  %i = insertelement <3 x i1> %s, i1 %c, i8 %x
  %e = extractelement <3 x i1> %i, i32 0
  %z = zext nneg i1 %e to i8
  %pair = insertvalue { i8, [1 x i8] } poison, i8 %z, 1, 0
  %member = extractvalue { i8, [1 x i8] } %pair, 1, 0
  %frozen = freeze i8 %member
  %r = select i1 true, i8 %frozen, i8 0
  ret i8 %r
}

define void @memory(ptr byval(%outer) align 8 %p, ptr initializes((0, 4), (8, 12)) captures(address, ret: provenance) %q) {
  %a = alloca i32, i64 4, align 16
  %field = getelementptr inbounds nuw %outer, ptr %p, i64 0, i32 1, i64 1
  %x = load volatile i32, ptr %field, align 4, !range !0, !noundef !{}
  store atomic i32 %x, ptr %a syncscope("singlethread") release, align 4
  %old = atomicrmw volatile umax ptr %a, i32 1 seq_cst, align 4
  %swap = cmpxchg weak ptr %q, i32 %old, i32 0 acq_rel monotonic, align 4
  fence acquire
  %next = va_arg ptr %q, double
  ret void
}

define i32 @branches(i8 %x, ptr %to) {
entry:
  switch i8 %x, label %loop [
    i8 -1, label %end
    i8 0, label %end
  ]

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = tail call i32 (ptr, ...) @printf(ptr nonnull @text, i32 %i) cold [ "deopt"(i8 %x) ]
  br i1 false, label %loop, label %0, !llvm.loop !1

0:
  indirectbr ptr %to, [label %end]

end:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ %next, %0 ]
  ret i32 %r
}

define ptr @exceptions() personality ptr @printf {
  %p = invoke ptr @allocate(i64 1, i64 1) to label %fine unwind label %pad

fine:
  call void asm sideeffect "nop", ""()
  ret ptr %p

pad:
  %thrown = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %thrown
}

define void @funclets(i32 %x) personality ptr @printf {
  callbr void (i32) asm "", "r,!i"(i32 %x) to label %call [label %end]

call:
  invoke void @funclets(i32 0) to label %end unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean

handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %end

clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller

end:
  unreachable
}

!names = !{!2, !3}

!0 = !{i32 0, i32 10}
!1 = distinct !{!1}
!2 = !{!"text", null, ptr @text}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed, flags: DIFlagPublic | DIFlagArtificial)
