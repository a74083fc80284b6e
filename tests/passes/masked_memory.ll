; RUN: ingot-opt expand-masked-memory < %s | FileCheck %s --implicit-check-not "call {{.*}}@llvm.masked"

; The load is whole if its 128 bytes end within the page.
; CHECK: [[PLACE:%.+]] = and i64 {{%.+}}, 4095
; CHECK-DAG: icmp ule i64 [[PLACE]], 3968
; CHECK-DAG: icmp ne i32 %mask, 0
; CHECK: [[SOURCE:%.+]] = phi ptr addrspace(1) [ %from,
; CHECK: [[WHOLE:%.+]] = load <32 x float>, ptr addrspace(1) [[SOURCE]]
; CHECK: select <32 x i1> %flags, <32 x float> [[WHOLE]], <32 x float> zeroinitializer

; The store never writes a lane that is off.
; CHECK-NOT: store <32 x float> {{.*}} addrspace(1)
; CHECK: store <4 x float> {{.*}} addrspace(1)
; CHECK: store float {{.*}} addrspace(1)
define void @ingot.kernel(i32 %mask, ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %flags = bitcast i32 %mask to <32 x i1>
  %x = call <32 x float> @llvm.masked.load(ptr addrspace(1) %from, <32 x i1> %flags, <32 x float> zeroinitializer)
  call void @llvm.masked.store(<32 x float> %x, ptr addrspace(1) %to, <32 x i1> %flags)
  ret void
}
