; RUN: ingot-opt spread-masks < %s | FileCheck %s --implicit-check-not "to <32 x i1>"

; CHECK-LABEL: words:
; CHECK: [[BITS:%.+]] = and <32 x i32> {{%.+}}, <i32 1, i32 2, i32 4, {{.*}}, i32 -2147483648>
; CHECK: [[FLAGS:%.+]] = icmp ne <32 x i32> [[BITS]], zeroinitializer
; CHECK: select <32 x i1> [[FLAGS]], <32 x float>
; CHECK: select <32 x i1> [[FLAGS]], <32 x i32>
; CHECK-LABEL: halves:
; CHECK: shufflevector <8 x i16> {{.*}} <{{(i32 0, ){16}(i32 1, ){15}i32 1}}>
; CHECK: and <32 x i16> {{%.+}}, <i16 1, {{.*}}, i16 -32768, i16 1, {{.*}}, i16 -32768>
define void @ingot.kernel(i32 %mask, <32 x float> %a, <32 x i32> %b, <32 x half> %c, ptr %to) {
  %flags = bitcast i32 %mask to <32 x i1>
  br label %words
words:
  %x = select <32 x i1> %flags, <32 x float> %a, <32 x float> zeroinitializer
  %y = select <32 x i1> %flags, <32 x i32> %b, <32 x i32> zeroinitializer
  store volatile <32 x float> %x, ptr %to
  store volatile <32 x i32> %y, ptr %to
  br label %halves
halves:
  %z = select <32 x i1> %flags, <32 x half> %c, <32 x half> zeroinitializer
  store volatile <32 x half> %z, ptr %to
  ret void
}
