#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/programs/library_files.hpp"

namespace ingot::runtime {

struct DynamicLibrary;
using LibraryList = std::vector<std::shared_ptr<const DynamicLibrary>>;

// The dynamic libraries that some code was linked against.
struct Dependencies {
  std::vector<std::string> installNames;
  LibraryList loaded;        // Those of them that need no file.
  std::string loaderFolder;  // What @loader_path means; empty for code that came from no file.
};

struct DynamicLibrary {
  static Result<std::shared_ptr<const DynamicLibrary>> open(const std::string& path);
  Status save(const std::string& path) const;

  std::string installName;
  std::shared_ptr<const abi::NeutralCode> code;
  Dependencies dependencies;
};

// The absolute folder of a file.
std::string folderOf(const std::string& path);

// The order in which symbols are looked up: the preloaded libraries, and then, breadth first, those
// that `users` and the libraries need. An install name that is in the list is not loaded again.
Result<LibraryList> loadLibraries(LibraryList preloaded, std::vector<const Dependencies*> users);

}  // namespace ingot::runtime
