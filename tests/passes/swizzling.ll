; Lanes that are 128 bytes apart all meet in one bank. Each has a bank of its own once the five
; lowest bits of its line's number flip those of its word's.
; RUN: split-file %s %t
; RUN: ingot-opt swizzle-group-memory --gpu < %t/column.ll | FileCheck %s --check-prefix=COLUMN
; COLUMN: [[ADDRESS:%[0-9]+]] = ptrtoint ptr addrspace(3) %column to i32
; COLUMN: [[SHIFTED:%[0-9]+]] = lshr i32 [[ADDRESS]], 5
; COLUMN: [[FLIPPED:%[0-9]+]] = and i32 [[SHIFTED]], 124
; COLUMN: xor i32 [[ADDRESS]], [[FLIPPED]]
; COLUMN: ptrtoint ptr addrspace(3) %row to i32
; COLUMN-NOT: ptr addrspace(3) %{{column|row}},

; RUN: ingot-opt swizzle-group-memory --gpu < %t/padded.ll | FileCheck %s --check-prefix=KEPT
; RUN: ingot-opt swizzle-group-memory --gpu < %t/filled.ll | FileCheck %s --check-prefix=KEPT
; RUN: ingot-opt swizzle-group-memory --gpu < %t/cast.ll | FileCheck %s --check-prefix=KEPT
; RUN: ingot-opt swizzle-group-memory --gpu < %t/misaligned.ll | FileCheck %s --check-prefix=KEPT
; KEPT-NOT: xor
; KEPT: store i32 1, ptr addrspace(3) %column
; KEPT-NOT: xor

;--- column.ll
@tile = addrspace(3) global [1024 x i32] undef
define void @ingot.kernel() {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %column = getelementptr [32 x i32], ptr addrspace(3) @tile, i32 %lane
  store i32 1, ptr addrspace(3) %column, align 4
  %row = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %read = load i32, ptr addrspace(3) %row, align 4
  ret void
}

;--- padded.ll
@tile = addrspace(3) global [1056 x i32] undef
define void @ingot.kernel() {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %column = getelementptr [33 x i32], ptr addrspace(3) @tile, i32 %lane
  store i32 1, ptr addrspace(3) %column, align 4
  ret void
}

;--- filled.ll
@tile = addrspace(3) global [1024 x i32] undef
define void @ingot.kernel() {
  call void @llvm.memset.p3.i32(ptr addrspace(3) @tile, i8 0, i32 200, i1 false)
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %column = getelementptr [32 x i32], ptr addrspace(3) @tile, i32 %lane
  store i32 1, ptr addrspace(3) %column, align 4
  ret void
}

;--- cast.ll
@tile = addrspace(3) global [1024 x i32] undef
define void @ingot.kernel() {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %column = getelementptr [32 x i32], ptr addrspace(3) @tile, i32 %lane
  store i32 1, ptr addrspace(3) %column, align 4
  %read = load i32, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 128)
  ret void
}

;--- misaligned.ll
@tile = addrspace(3) global [1024 x i32] undef
define void @ingot.kernel() {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %column = getelementptr [32 x i32], ptr addrspace(3) @tile, i32 %lane
  store i32 1, ptr addrspace(3) %column, align 4
  %row = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %read = load <2 x i32>, ptr addrspace(3) %row, align 4
  ret void
}
