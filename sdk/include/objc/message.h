// Sending a message without the compiler's help. Cast each function to the method's own type.
#pragma once

#include "runtime.h"

struct objc_super {
  __unsafe_unretained id receiver;
  __unsafe_unretained Class super_class;
};

OBJC_EXPORT void objc_msgSend(void);
OBJC_EXPORT void objc_msgSendSuper(void);

// On arm64, the two above serve for every type of result.
#ifdef __x86_64__
OBJC_EXPORT void objc_msgSend_fpret(void);
OBJC_EXPORT void objc_msgSend_stret(void);
OBJC_EXPORT void objc_msgSendSuper_stret(void);
#endif

// The GNU runtime's way, which bindings take on Linux: look the method up, then call it.
OBJC_EXPORT IMP objc_msg_lookup(id receiver, SEL selector);
OBJC_EXPORT IMP objc_msg_lookup_super(const struct objc_super* receiver, SEL selector);
