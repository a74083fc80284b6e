// objc_msgSend and its kin. They jump to a method with the caller's arguments in place, whatever
// their types, which no C++ function can do. Only r10 and r11 are free for their own use.
#include <cstddef>

#include "objc/method_cache.hpp"

static_assert(offsetof(objc_class, superclass) == 8 && offsetof(objc_class, cache) == 16);
static_assert(offsetof(ingot::objc::MethodCache, mask) == 0);

asm(R"(
  .pushsection .text

  .macro BEGIN name
  .globl \name
  .type \name, @function
  .p2align 6
\name:
  .cfi_startproc
  .endm

  .macro END name
  .cfi_endproc
  .size \name, . - \name
  .endm

  # Jumps to the method of the class in r10.
  .macro DISPATCH receiver, selector
  mov 16(%r10), %r11
  push %r10
  .cfi_adjust_cfa_offset 8
  mov (%r11), %r10
  and \selector, %r10
1:
  add $16, %r10
  cmp (%r11,%r10), \selector
  jne 2f
  add $8, %rsp
  .cfi_adjust_cfa_offset -8
  jmp *8(%r11,%r10)
  .cfi_adjust_cfa_offset 8
2:
  cmpq $0, (%r11,%r10)
  jne 1b
  pop %r10
  .cfi_adjust_cfa_offset -8
  LOOK_UP \receiver, \selector
  .endm

  .macro LOOK_UP receiver, selector
  sub $184, %rsp
  .cfi_adjust_cfa_offset 184
  .set offset, 0
  .irp register, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
  movaps %\register, offset(%rsp)
  .set offset, offset + 16
  .endr
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
  mov %\register, offset(%rsp)
  .set offset, offset + 8
  .endr
  mov \receiver, %rdi
  mov \selector, %rsi
  mov %r10, %rdx
  call ingot_objc_look_up
  mov %rax, %r11
  .set offset, 0
  .irp register, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
  movaps offset(%rsp), %\register
  .set offset, offset + 16
  .endr
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
  mov offset(%rsp), %\register
  .set offset, offset + 8
  .endr
  add $184, %rsp
  .cfi_adjust_cfa_offset -184
  jmp *%r11
  .endm

  # The receiver's register points to an objc_super. With `skips`, that names the sender's class.
  .macro SUPER name, receiver, selector, skips
  BEGIN \name
  mov 8(\receiver), %r10
  mov (\receiver), \receiver
  test \receiver, \receiver
  jz .Lreturn_zero
  .if \skips
  mov 8(%r10), %r10
  .endif
  DISPATCH \receiver, \selector
  END \name
  .endm

  BEGIN objc_msgSend
  test %rdi, %rdi
  jz .Lreturn_zero
  mov (%rdi), %r10
  DISPATCH %rdi, %rsi
.Lreturn_zero:
  xor %eax, %eax
  xor %edx, %edx
  xorps %xmm0, %xmm0
  xorps %xmm1, %xmm1
  ret
  END objc_msgSend

  # Clang calls this for a long double, and bindings for any float. A zero on the x87 stack would
  # be left there by the second kind of caller, so Clang's must not message nil.
  BEGIN objc_msgSend_fpret
  test %rdi, %rdi
  jz .Lreturn_zero
  mov (%rdi), %r10
  DISPATCH %rdi, %rsi
  END objc_msgSend_fpret

  # The result's address comes first. For nil, the caller zeroes the result.
  BEGIN objc_msgSend_stret
  test %rsi, %rsi
  jz 3f
  mov (%rsi), %r10
  DISPATCH %rsi, %rdx
3:
  mov %rdi, %rax
  ret
  END objc_msgSend_stret

  SUPER objc_msgSendSuper, %rdi, %rsi, 0
  SUPER objc_msgSendSuper2, %rdi, %rsi, 1
  SUPER objc_msgSendSuper_stret, %rsi, %rdx, 0
  SUPER objc_msgSendSuper2_stret, %rsi, %rdx, 1

  .popsection
)");
