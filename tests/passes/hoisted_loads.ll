; The load of a loop's count leaves the loop with its check, since nothing can change it.
; RUN: ingot-opt hoist-checked-loads < %s | FileCheck %s
; CHECK: call ptr addrspace(1) @ingot.checked_device_pointer
; CHECK-NEXT: %count = load
; CHECK: loop:

; It stays if the store may change it, or if the observer has to see it after each barrier.
; RUN: sed 's/, !invariant.load !0//' %s | ingot-opt hoist-checked-loads | FileCheck %s --check-prefix=STAYS
; RUN: sed 's/;WAIT//' %s | ingot-opt hoist-checked-loads | FileCheck %s --check-prefix=STAYS
; STAYS: loop:
; STAYS: %count = load

declare ptr addrspace(1) @ingot.buffer(i32)
declare void @ingot.barrier()
declare ptr addrspace(1) @ingot.checked_device_pointer(ptr addrspace(1), i64, i64, i32, i32, i32, i32, i1)

define void @ingot.kernel() {
entry:
  %out = call ptr addrspace(1) @ingot.buffer(i32 0)
  %sizes = call ptr addrspace(1) @ingot.buffer(i32 1)
  %start = ptrtoint ptr addrspace(1) %sizes to i64
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %field = getelementptr i8, ptr addrspace(1) %sizes, i64 4
  %safe = call ptr addrspace(1) @ingot.checked_device_pointer(ptr addrspace(1) %field, i64 %start, i64 8, i32 1, i32 0, i32 4, i32 4, i1 true)
  %count = load i32, ptr addrspace(1) %safe, !invariant.load !0
  store i32 %j, ptr addrspace(1) %out
  ;WAIT call void @ingot.barrier()
  %next = add i32 %j, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret void
}

!0 = !{}
