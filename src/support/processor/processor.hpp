// What differs between the processors that Ingot runs on. Each one's header defines these:
//
//   kArchitectureName    What a Mac calls the architecture.
//   kLargestPageBytes    No kernel for it has larger pages. getpagesize() has the actual size.
//   kFaultSignals        The signals that a thread's own instructions raise.
//   FloatingPointState   The modes and exception flags of the calling thread.
//   instructionOf        Where a signal came, from the third argument of its handler.
//   isWriteFault         Whether a page fault was a write's. It is false where that is not known.
//   readCounter          A steady count, which is cheaper than the clock.
//   orderCounter         Keeps readCounter from passing the loads before it, or those after it.
//   kCounterClockSource  Linux's name for that counter, as a source of time.
//   pauseInSpin          Gives way to the core's other thread for a moment.
//   prefetchForWriting   Starts to take a cache line from whichever core has it.
//   copyAndFindNul       Copies kVectorBytes bytes. It gives the index of the first zero, if any.
#pragma once

#if defined(__x86_64__)
#include "support/processor/x86_64.hpp"
#elif defined(__aarch64__)
#include "support/processor/arm64.hpp"
#else
#error "Ingot runs on x86-64 and arm64 only."
#endif
