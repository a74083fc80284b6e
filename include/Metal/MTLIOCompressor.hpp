// Writes files for IOFileHandle, in Ingot's own format. docs/files.md gives it.
#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

// This is only a hint: every file is compressed with Zstandard.
enum IOCompressionMethod : NS::Integer {
  IOCompressionMethodZlib = 0,
  IOCompressionMethodLZFSE = 1,
  IOCompressionMethodLZ4 = 2,
  IOCompressionMethodLZMA = 3,
  IOCompressionMethodLZBitmap = 4,
};

enum IOCompressionStatus : NS::Integer {
  IOCompressionStatusComplete = 0,
  IOCompressionStatusError = 1,
};

using IOCompressionContext = void*;

INGOT_API size_t IOCompressionContextDefaultChunkSize();
// A chunk has 1 byte to 1 GiB. If the file cannot be made, this says why on stderr and gives null.
INGOT_API IOCompressionContext IOCreateCompressionContext(const char* path,
                                                          IOCompressionMethod type,
                                                          size_t chunkSize);
INGOT_API void IOCompressionContextAppendData(IOCompressionContext context, const void* data,
                                              size_t size);
INGOT_API IOCompressionStatus IOFlushAndDestroyCompressionContext(IOCompressionContext context);

}  // namespace MTL
