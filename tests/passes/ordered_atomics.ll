; RUN: ingot-opt order-atomics < %s | FileCheck %s

define void @ingot.kernel(ptr addrspace(1) %device, ptr addrspace(3) %group) {
  ; CHECK: %seen = load atomic {{.*}} acquire
  %seen = load atomic i32, ptr addrspace(1) %device monotonic, align 4
  ; CHECK: %ticket = atomicrmw {{.*}} acq_rel
  %ticket = atomicrmw add ptr addrspace(1) %device, i32 %seen monotonic
  ; CHECK: %unused = atomicrmw {{.*}} release
  %unused = atomicrmw add ptr addrspace(1) %device, i32 1 monotonic
  ; CHECK: %swap = cmpxchg {{.*}} acq_rel acquire
  %swap = cmpxchg ptr addrspace(1) %device, i32 0, i32 1 monotonic monotonic
  ; CHECK: store atomic i32 %ticket, {{.*}} release
  store atomic i32 %ticket, ptr addrspace(1) %device monotonic, align 4
  ; CHECK: %strong = load atomic {{.*}} seq_cst
  %strong = load atomic i32, ptr addrspace(1) %device seq_cst, align 4
  ; CHECK: %own = load atomic {{.*}} monotonic
  %own = load atomic i32, ptr addrspace(3) %group monotonic, align 4
  ; CHECK: %plain = load i32
  %plain = load i32, ptr addrspace(1) %device
  ret void
}
