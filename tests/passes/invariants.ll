; A pass that meets what no earlier stage may leave names the invariant and its own place.
; RUN: not --crash ingot-opt add-parameters,lower-private-memory < %s 2>&1 | FileCheck %s
; CHECK: "every variable has a constant size" at private_memory.cpp:{{[0-9]+}}

declare i32 @ingot.lane()

define void @ingot.kernel() {
  %lane = call i32 @ingot.lane()
  %array = alloca i32, i32 %lane
  store volatile i32 0, ptr %array
  ret void
}
