; Four warps each multiply 8 rows of a by the same 32 rows of b. That is one product of the group.
; DEFINE: %{stage} = ingot-opt 'function(loop-simplify,lcssa),stage-product-loops' --gpu
; RUN: %{stage} < %s | FileCheck %s
; CHECK: icmp ult i32 0, %rows
; CHECK: icmp ult i32 3, %rows
; CHECK: br i1 %{{[0-9]+}}, label %staged, label %loop
; CHECK: {{^}}loop:
; CHECK: call { float, float } @ingot.simd.matrix_multiply
; CHECK: phi float [ %t31, %loop ], [ [[SUM:%[0-9]+]],
; CHECK: cp.async.cg.shared.global
; CHECK: ldmatrix
; CHECK: mma.sync
; CHECK: [[SUM]] = fadd float 1.0
; CHECK: "ingot-staging-bytes"="24576"

; Each of these changes leaves the loop as it is.
; DEFINE: %{is-kept} = %{stage} | FileCheck %s --check-prefix KEPT --implicit-check-not cp.async
; KEPT: @ingot.simd.matrix_multiply
; It writes memory, or it polls it.
; RUN: sed 's/; EFFECT/store half 0.0, ptr addrspace(1) @out/' %s | %{is-kept}
; RUN: sed 's/; EFFECT/load volatile i32, ptr addrspace(1) @out/' %s | %{is-kept}
; Some lanes of a warp do not come, or the warps differ in their depths.
; RUN: sed 's/ult i32 %warp/ult i32 %%thread/' %s | %{is-kept}
; RUN: sed 's/%depth = add i64 %%terms, 0/%depth = add i64 %%terms, %warp.wide/' %s | %{is-kept}
; The left factor's terms do not meet the right one's.
; RUN: sed 's/float %l0, float %l1/float %l1, float %l0/' %s | %{is-kept}
; Every other eight terms are left out, or the warps leave rows out.
; RUN: sed 's/add nuw i64 %k, 8/add nuw i64 %k, 16/' %s | %{is-kept}
; RUN: sed 's/shl i64 %warp.wide, 3/shl i64 %warp.wide, 4/' %s | %{is-kept}
; Something that is not a sum is needed afterwards.
; RUN: sed 's/store float %%t31/store float %l0/' %s | %{is-kept}

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@out = addrspace(1) global float 0.0

declare i32 @ingot.simdgroup()
declare { float, float } @ingot.simd.matrix_multiply(float, float, float, float, float, float)

define void @ingot.kernel(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %stride, i64 %terms, i32 %rows) #0 {
  %warp = call i32 @ingot.simdgroup()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %has.rows = icmp ult i32 %warp, %rows
  br i1 %has.rows, label %start, label %end

start:
  %warp.wide = zext i32 %warp to i64
  %thread.wide = zext i32 %thread to i64
  %lane = and i64 %thread.wide, 31
  %row = lshr i64 %lane, 2
  %pair = and i64 %lane, 3
  %column = shl i64 %pair, 1
  %first.row = shl i64 %warp.wide, 3
  %a.row = add i64 %first.row, %row
  %a.line = mul i64 %a.row, %stride
  %a.index = add i64 %a.line, %column
  %a.own = getelementptr half, ptr addrspace(1) %a, i64 %a.index
  %b.line = mul i64 %column, %stride
  %b.index = add i64 %b.line, %row
  %b.own = getelementptr half, ptr addrspace(1) %b, i64 %b.index
  %eight.lines = shl i64 %stride, 3
  %depth = add i64 %terms, 0
  br label %loop

loop:
  %k = phi i64 [ 0, %start ], [ %next, %loop ]
  %s00 = phi float [ 1.0, %start ], [ %t00, %loop ]
  %s01 = phi float [ 1.0, %start ], [ %t01, %loop ]
  %s10 = phi float [ 1.0, %start ], [ %t10, %loop ]
  %s11 = phi float [ 1.0, %start ], [ %t11, %loop ]
  %s20 = phi float [ 1.0, %start ], [ %t20, %loop ]
  %s21 = phi float [ 1.0, %start ], [ %t21, %loop ]
  %s30 = phi float [ 1.0, %start ], [ %t30, %loop ]
  %s31 = phi float [ 1.0, %start ], [ %t31, %loop ]
  %a.k = getelementptr half, ptr addrspace(1) %a.own, i64 %k
  %b.k = getelementptr half, ptr addrspace(1) %b.own, i64 %k
  %left = load <2 x half>, ptr addrspace(1) %a.k
  %wide = fpext <2 x half> %left to <2 x float>
  %l0 = extractelement <2 x float> %wide, i32 0
  %l1 = extractelement <2 x float> %wide, i32 1
  %right0 = getelementptr half, ptr addrspace(1) %b.k, i64 0
  %below0 = getelementptr half, ptr addrspace(1) %right0, i64 %stride
  %b00 = load half, ptr addrspace(1) %right0
  %b01 = load half, ptr addrspace(1) %below0
  %r00 = fpext half %b00 to float
  %r01 = fpext half %b01 to float
  %m0 = call { float, float } @ingot.simd.matrix_multiply(float %l0, float %l1, float %r00, float %r01, float %s00, float %s01)
  %t00 = extractvalue { float, float } %m0, 0
  %t01 = extractvalue { float, float } %m0, 1
  %right1 = getelementptr half, ptr addrspace(1) %right0, i64 %eight.lines
  %below1 = getelementptr half, ptr addrspace(1) %right1, i64 %stride
  %b10 = load half, ptr addrspace(1) %right1
  %b11 = load half, ptr addrspace(1) %below1
  %r10 = fpext half %b10 to float
  %r11 = fpext half %b11 to float
  %m1 = call { float, float } @ingot.simd.matrix_multiply(float %l0, float %l1, float %r10, float %r11, float %s10, float %s11)
  %t10 = extractvalue { float, float } %m1, 0
  %t11 = extractvalue { float, float } %m1, 1
  %right2 = getelementptr half, ptr addrspace(1) %right1, i64 %eight.lines
  %below2 = getelementptr half, ptr addrspace(1) %right2, i64 %stride
  %b20 = load half, ptr addrspace(1) %right2
  %b21 = load half, ptr addrspace(1) %below2
  %r20 = fpext half %b20 to float
  %r21 = fpext half %b21 to float
  %m2 = call { float, float } @ingot.simd.matrix_multiply(float %l0, float %l1, float %r20, float %r21, float %s20, float %s21)
  %t20 = extractvalue { float, float } %m2, 0
  %t21 = extractvalue { float, float } %m2, 1
  %right3 = getelementptr half, ptr addrspace(1) %right2, i64 %eight.lines
  %below3 = getelementptr half, ptr addrspace(1) %right3, i64 %stride
  %b30 = load half, ptr addrspace(1) %right3
  %b31 = load half, ptr addrspace(1) %below3
  %r30 = fpext half %b30 to float
  %r31 = fpext half %b31 to float
  %m3 = call { float, float } @ingot.simd.matrix_multiply(float %l0, float %l1, float %r30, float %r31, float %s30, float %s31)
  %t30 = extractvalue { float, float } %m3, 0
  %t31 = extractvalue { float, float } %m3, 1
  ; EFFECT
  %next = add nuw i64 %k, 8
  %again = icmp ult i64 %next, %depth
  br i1 %again, label %loop, label %done

done:
  store float %t31, ptr addrspace(1) @out
  br label %end

end:
  ret void
}

attributes #0 = { "nvvm.reqntid"="128" "ingot-whole-warps" }
