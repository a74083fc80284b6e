; One vote before the loop chooses between a copy with no checks and the loop as it was.
; RUN: ingot-opt hoist-checks < %s | FileCheck %s
; CHECK: call i32 @ingot.simd.ballot
; CHECK: call ptr addrspace(1) @ingot.checked_device_pointer
; CHECK: ret void
; CHECK-NOT: call ptr addrspace(1) @ingot.checked_device_pointer
; CHECK: store i32 0, ptr addrspace(1) %at

; The observer is told of the copy's writes in strips, if no two lanes share a byte.
; RUN: sed 's/i1 false)/i1 true)/' %s | ingot-opt hoist-checks | FileCheck %s --check-prefix=OBSERVED
; OBSERVED: call i32 @ingot.simd.scan.i32
; OBSERVED: ret void
; OBSERVED-NOT: call ptr addrspace(1) @ingot.checked_device_pointer
; OBSERVED: urem i64 {{.*}}, 64
; OBSERVED: call void @ingot.observe(
; OBSERVED: store i32 0, ptr addrspace(1) %at

; It is told of all the reads before the loop.
; RUN: sed 's/i1 false)/i1 true)/; s/store i32 0,/load i32,/' %s | ingot-opt hoist-checks \
; RUN:   | FileCheck %s --check-prefix=READS
; READS: call void @ingot.observe(i32 0, i1 %{{.*}}, i64 %{{.*}}, i64 400, i32 0)
; READS-NOT: call void @ingot.observe(

; It has to see each access if there are gaps between them.
; RUN: sed 's/i1 false)/i1 true)/; s/getelementptr i32/getelementptr i64/' %s \
; RUN:   | ingot-opt hoist-checks | FileCheck %s --check-prefix=GAPS
; GAPS-NOT: ballot

declare i32 @ingot.lane()
declare ptr addrspace(1) @ingot.buffer(i32)
declare ptr addrspace(1) @ingot.checked_device_pointer(ptr addrspace(1), i64, i64, i32, i32, i32, i32, i1)

define void @ingot.kernel() {
entry:
  %out = call ptr addrspace(1) @ingot.buffer(i32 0)
  %start = ptrtoint ptr addrspace(1) %out to i64
  br label %loop
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %j
  %safe = call ptr addrspace(1) @ingot.checked_device_pointer(ptr addrspace(1) %at, i64 %start, i64 400, i32 0, i32 0, i32 4, i32 1, i1 false)
  store i32 0, ptr addrspace(1) %safe
  %next = add i64 %j, 1
  %again = icmp ne i64 %next, 100
  br i1 %again, label %loop, label %done
done:
  ret void
}
