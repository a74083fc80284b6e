// objc_msgSend and its kin. They jump to a method with the caller's arguments in place, whatever
// their types, which no C++ function can do. x9 to x17 are free for their own use. The address of a
// large result has x8 to itself, so there are no `_stret` forms, as on Apple silicon.
#include <cstddef>

#include "objc/method_cache.hpp"

static_assert(offsetof(objc_class, superclass) == 8 && offsetof(objc_class, cache) == 16);
static_assert(offsetof(ingot::objc::MethodCache, mask) == 0);

asm(R"(
  .pushsection .text

  .macro BEGIN name
  .globl \name
  .type \name, %function
  .p2align 6
\name:
  .cfi_startproc
  hint #34  // This is `bti c`, for systems that check where indirect calls land.
  .endm

  .macro END name
  .cfi_endproc
  .size \name, . - \name
  .endm

  // Jumps to the method of the class in x16. An entry's selector is stored last, so the load of it
  // acquires. The loads before that are ordered by their addresses.
  .macro DISPATCH
  ldr x10, [x16, #16]
  ldr x11, [x10]
  and x11, x11, x1
  add x10, x10, x11
1:
  add x10, x10, #16
  ldar x11, [x10]
  cmp x11, x1
  b.ne 2f
  ldr x17, [x10, #8]
  br x17
2:
  cbnz x11, 1b
  b ingot_objc_send_uncached
  .endm

  // x0 points to an objc_super. With `skips`, that names the sender's class.
  .macro SUPER name, skips
  BEGIN \name
  ldp x0, x16, [x0]
  cbz x0, .Lreturn_zero
  .if \skips
  ldr x16, [x16, #8]
  .endif
  DISPATCH
  END \name
  .endm

  BEGIN objc_msgSend
  cbz x0, .Lreturn_zero
  ldr x16, [x0]
  DISPATCH
  // A result takes up to two integer registers, or four vector ones. The caller zeroes larger ones.
.Lreturn_zero:
  mov x1, #0
  .irp register, d0, d1, d2, d3
  movi \register, #0
  .endr
  ret
  END objc_msgSend

  SUPER objc_msgSendSuper, 0
  SUPER objc_msgSendSuper2, 1

  .macro ARGUMENTS pair, single
  \pair q0, q1, [sp, #16]
  \pair q2, q3, [sp, #48]
  \pair q4, q5, [sp, #80]
  \pair q6, q7, [sp, #112]
  \pair x0, x1, [sp, #144]
  \pair x2, x3, [sp, #160]
  \pair x4, x5, [sp, #176]
  \pair x6, x7, [sp, #192]
  \single x8, [sp, #208]
  .endm

  .type ingot_objc_send_uncached, %function
ingot_objc_send_uncached:
  .cfi_startproc
  stp x29, x30, [sp, #-224]!
  .cfi_def_cfa_offset 224
  .cfi_offset x29, -224
  .cfi_offset x30, -216
  mov x29, sp
  ARGUMENTS stp, str
  mov x2, x16
  bl ingot_objc_look_up
  mov x17, x0
  ARGUMENTS ldp, ldr
  ldp x29, x30, [sp], #224
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  br x17
  END ingot_objc_send_uncached

  .popsection
)");
