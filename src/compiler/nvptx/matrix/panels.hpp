// A panel holds 64 terms of each row or column of a factor, in threadgroup memory.
//
// It is lines of 128 bytes, in which a chunk of 16 has the line's lowest three bits added to its
// own without carry. Hopper's tensor cores read that layout, and ldmatrix finds no conflict of
// banks in it. A line is 64 neighbours in device memory. If those are not along the depth, each 64
// rows or columns have a block of 64 lines.
#pragma once

#include "compiler/nvptx/matrix/instructions.hpp"

namespace ingot::compiler::nvptx {

inline constexpr unsigned kPanelDepth = 64;
inline constexpr unsigned kPanelLineBytes = 128;

class Panel {
 public:
  struct Source {
    llvm::Value* data;
    llvm::Value* stride;  // An i64, in elements.
    llvm::Value* width;   // How many rows or columns exist.
    llvm::Value* depth;

    llvm::Value* isAligned(llvm::IRBuilder<>& builder) const;
  };

  enum class Edges { None, Any };

  Panel(const Source& source, unsigned width, bool isAlongDepth)
      : source_(source), width_(width), isAlongDepth_(isAlongDepth) {}

  static bool canHold(unsigned width, bool isAlongDepth, unsigned threads);

  // Whether `describe` can start at this row or column, and at its multiples.
  static bool canStartAt(unsigned first, bool isAlongDepth);

  unsigned bytes() const { return width_ * kPanelLineBytes; }
  llvm::Value* isWhole(llvm::IRBuilder<>& builder) const;

  // Starts the thread's share of the copies of the terms from `first` on. `place` is an i32
  // address.
  void startCopies(llvm::IRBuilder<>& builder, llvm::Value* place, llvm::Value* first,
                   unsigned threads, Edges edges) const;

  // The four fragments of 16 rows or columns and 16 terms, with the terms in the higher bit of
  // their index.
  Registers load(llvm::IRBuilder<>& builder, llvm::Value* place, llvm::Value* first,
                 unsigned firstTerm) const;

  WarpGroupProduct::Factor describe(llvm::IRBuilder<>& builder, llvm::Value* place,
                                    llvm::Value* first) const;

 private:
  Source source_;
  unsigned width_;
  bool isAlongDepth_;
};

}  // namespace ingot::compiler::nvptx
