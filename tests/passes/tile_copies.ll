; Elements that move into a tile become one copy, which reads zeros where the kernel stored those.
; RUN: ingot-opt form-tile-copies --gpu < %s | FileCheck %s
; CHECK: [[FROM:%[0-9]+]] = select i1 %inside, ptr addrspace(1) %source, ptr addrspace(1) @ingot.zeros
; CHECK: [[START:%[0-9]+]] = getelementptr i8, ptr addrspace(1) [[FROM]], i64 0
; CHECK-NOT: load
; CHECK: call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 16 @tile, ptr addrspace(1) align 2 [[START]], i64 16,

; Another value than zero keeps the branch.
; RUN: sed 's/\[ 0, %%loop/[ 1, %%loop/' %s | ingot-opt form-tile-copies --gpu | FileCheck %s --check-prefix=KEPT
; The loads must not move past a store that may change what they read.
; RUN: sed 's/^  ; between/  store i8 1, ptr addrspace(1) @matrix/' %s | ingot-opt form-tile-copies --gpu | FileCheck %s --check-prefix=KEPT
; Nor is it a copy if the elements change places.
; RUN: sed 's/store i64 %%a/store i64 %%c/; s/store i64 %%b/store i64 %%a/; s/%%c,/%%b,/' %s | ingot-opt form-tile-copies --gpu | FileCheck %s --check-prefix=KEPT
; KEPT-NOT: memcpy
; KEPT-COUNT-2: store i64

@matrix = addrspace(1) global [4096 x i8] zeroinitializer
@tile = addrspace(3) global [2 x i64] undef

declare i32 @ingot.lane()

define void @ingot.kernel() {
entry:
  %lane = call i32 @ingot.lane()
  %inside = icmp ult i32 %lane, 20
  br label %loop

loop:
  %source = phi ptr addrspace(1) [ @matrix, %entry ], [ %next, %join ]
  br i1 %inside, label %read, label %join

read:
  %first = load i64, ptr addrspace(1) %source, align 2
  %further = getelementptr i8, ptr addrspace(1) %source, i64 8
  %second = load i64, ptr addrspace(1) %further, align 2
  br label %join

join:
  %a = phi i64 [ %first, %read ], [ 0, %loop ]
  %b = phi i64 [ %second, %read ], [ 0, %loop ]
  ; between
  store i64 %a, ptr addrspace(3) @tile, align 16
  store i64 %b, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 8), align 8
  %next = getelementptr i8, ptr addrspace(1) %source, i64 16
  %done = icmp eq ptr addrspace(1) %next, getelementptr (i8, ptr addrspace(1) @matrix, i64 4096)
  br i1 %done, label %exit, label %loop

exit:
  ret void
}
