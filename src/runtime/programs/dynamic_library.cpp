#include "runtime/programs/dynamic_library.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

namespace ingot::runtime {
namespace {

std::string executableFolder() {
  std::error_code ignored;  // Opening the library then fails, and says where it looked.
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

std::string pathOf(const std::string& installName, const std::string& loaderFolder) {
  const size_t slash = installName.find('/');
  if (installName.starts_with("@executable_path/"))
    return executableFolder() + installName.substr(slash);
  if (installName.starts_with("@loader_path/")) {
    return (loaderFolder.empty() ? executableFolder() : loaderFolder) + installName.substr(slash);
  }
  return installName;
}

Result<std::shared_ptr<const DynamicLibrary>> find(const std::string& installName,
                                                   const Dependencies& user) {
  const auto loaded = std::ranges::find(user.loaded, installName, &DynamicLibrary::installName);
  if (loaded != user.loaded.end()) return *loaded;
  auto opened = DynamicLibrary::open(pathOf(installName, user.loaderFolder));
  if (opened) return opened;
  return fail(ErrorKind::Compile, "cannot load the dynamic library with install name {}: {}",
              installName, opened.error().message);
}

}  // namespace

Result<std::shared_ptr<const DynamicLibrary>> DynamicLibrary::open(const std::string& path) {
  INGOT_LET(contents, loadDynamicLibrary(path));
  return std::make_shared<const DynamicLibrary>(
      std::move(contents.installName), std::move(contents.code),
      Dependencies{.installNames = std::move(contents.dependencies),
                   .loaderFolder = folderOf(path)});
}

Status DynamicLibrary::save(const std::string& path) const {
  return saveDynamicLibrary({installName, code, dependencies.installNames}, path);
}

std::string folderOf(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).parent_path();
}

Result<LibraryList> loadLibraries(LibraryList preloaded, std::vector<const Dependencies*> users) {
  LibraryList libraries = std::move(preloaded);
  std::set<std::string> names;
  for (const auto& library : libraries) {
    names.insert(library->installName);
    users.push_back(&library->dependencies);
  }
  for (size_t next = 0; next < users.size(); ++next) {
    const Dependencies& user = *users[next];
    for (const std::string& installName : user.installNames) {
      if (!names.insert(installName).second) continue;
      INGOT_LET(library, find(installName, user));
      users.push_back(&library->dependencies);
      libraries.push_back(std::move(library));
    }
  }
  return libraries;
}

}  // namespace ingot::runtime
