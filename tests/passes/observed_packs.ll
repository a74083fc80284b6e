; Observed groups share a vector too. They take turns at a write, unless their bytes are apart.
; RUN: ingot-opt pack-groups,add-parameters,observe-packs --packed --group-size 4 < %s | FileCheck %s
; CHECK: store volatile i8 1
; CHECK: call i32 @ingot.simd.ballot
; CHECK: select i1 %{{.*}}, i32 1, i32 8
; CHECK: call ptr addrspace(1) @ingot.checked_device_pointer

; The observer would have too many accesses to keep, and it follows fences for one group at a time.
; RUN: sed 's/%next, 4$/%next, 400/' %s | ingot-opt pack-groups,add-parameters,observe-packs \
; RUN:   --packed --group-size 4 | FileCheck %s --check-prefix=APART
; RUN: sed 's/;FENCE//' %s | ingot-opt pack-groups,add-parameters,observe-packs \
; RUN:   --packed --group-size 4 | FileCheck %s --check-prefix=APART
; APART-NOT: store volatile

declare ptr addrspace(1) @ingot.buffer(i32)
declare void @ingot.observe(i32, i1, i64, i64, i32)
declare ptr addrspace(1) @ingot.checked_device_pointer(ptr addrspace(1), i64, i64, i32, i32, i32, i32, i1)

define void @ingot.kernel() {
entry:
  %out = call ptr addrspace(1) @ingot.buffer(i32 0)
  %start = ptrtoint ptr addrspace(1) %out to i64
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %safe = call ptr addrspace(1) @ingot.checked_device_pointer(ptr addrspace(1) %out, i64 %start, i64 4, i32 0, i32 1, i32 4, i32 4, i1 true)
  store i32 %j, ptr addrspace(1) %safe
  %next = add i32 %j, 1
  %again = icmp ne i32 %next, 4
  br i1 %again, label %loop, label %done
done:
  ;FENCE fence seq_cst
  call void @ingot.observe(i32 0, i1 true, i64 poison, i64 poison, i32 poison)
  ret void
}
