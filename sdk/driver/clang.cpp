// Runs Clang so that it takes what Apple's does, and finds Ingot where Apple's finds frameworks.
#include <algorithm>
#include <fstream>
#include <sstream>

#include "apple_flags.hpp"

namespace fs = std::filesystem;

namespace ingot::sdk {
namespace {

// The version that Ingot is built and tested with, and then whatever the system calls Clang.
Result<fs::path> findClang() {
  const char* folders = std::getenv("PATH");
  for (const char* name : {"clang-22", "clang"}) {
    std::istringstream list(folders != nullptr ? folders : "/usr/bin");
    for (std::string folder; std::getline(list, folder, ':');) {
      std::error_code error;
      fs::path found = fs::canonical(fs::path(folder) / name, error);
      // This program and ccache both go by Clang's name.
      if (!error && found.filename().native().starts_with("clang")) return found;
    }
  }
  return fail(ErrorKind::NotFound,
              "a Mac build needs Clang, which is not on the PATH: install the package clang-22");
}

class Invocation {
 public:
  Invocation(const Sdk& sdk, fs::path clang, bool isCxx, Translation translation)
      : sdk_(sdk), clang_(std::move(clang)), isCxx_(isCxx), user_(std::move(translation)) {}

  Result<int> run() {
    INGOT_TRY(checkPackages());
    Arguments command{clang_, isCxx_ ? "--driver-mode=g++" : "--driver-mode=gcc"};
    // A query such as `cc -v` would become a link if it were given a library.
    const bool hasInput =
        anyArgument([](const std::string& word) { return word == "-" || !word.starts_with('-'); });
    const bool links = hasInput && !hasAny({"-c", "-E", "-S", "-M", "-MM", "-fsyntax-only"});
    addQuietly(command, compilerFlags());
    portAssembly(links);
    if (links) renameLibraries();
    command.insert(command.end(), user_.arguments.begin(), user_.arguments.end());
    if (links) addQuietly(command, linkerFlags());
    return sdk::run(command);
  }

 private:
  bool anyArgument(auto predicate) const { return std::ranges::any_of(user_.arguments, predicate); }

  bool hasAny(std::initializer_list<std::string_view> flags) const {
    return std::ranges::find_first_of(user_.arguments, flags) != user_.arguments.end();
  }

  bool hasPrefix(std::string_view prefix) const {
    return anyArgument([&](const std::string& word) { return word.starts_with(prefix); });
  }

  // The values of a flag such as -I, joined or not.
  std::vector<fs::path> valuesOf(std::string_view flag) const {
    std::vector<fs::path> values;
    for (size_t i = 0; i < user_.arguments.size(); ++i) {
      const std::string& word = user_.arguments[i];
      if (word == flag && i + 1 < user_.arguments.size()) {
        values.emplace_back(user_.arguments[++i]);
      } else if (word.starts_with(flag)) {
        values.emplace_back(word.substr(flag.size()));
      }
    }
    return values;
  }

  static void addQuietly(Arguments& command, const Arguments& flags) {
    command.emplace_back("--start-no-unused-arguments");
    command.insert(command.end(), flags.begin(), flags.end());
    command.emplace_back("--end-no-unused-arguments");
  }

  // Code from a Mac relies on what libc++'s headers include and declare.
  bool usesLibcxx() const { return hasAny({"-stdlib=libc++"}) || !hasPrefix("-stdlib="); }

  bool linksLibcxx() const {
    return hasAny({"-lc++"}) ||
           (isCxx_ && usesLibcxx() && !hasAny({"-nostdlib", "-nostdlib++", "-static-libstdc++"}));
  }

  Status checkPackages() const {
    const fs::path prefix = clang_.parent_path().parent_path();
    if (isCxx_ && usesLibcxx() && !fs::exists(prefix / "include/c++/v1")) {
      return fail(
          ErrorKind::NotFound,
          "this build needs libc++: install the packages libc++-22-dev and libc++abi-22-dev");
    }
    return {};
  }

  // A whole copy of Apple's metal-cpp works through Objective-C, and a project may have added to
  // it.
  bool hasOwnMetalCpp() const {
    for (const char* flag : {"-I", "-isystem", "-iquote"}) {
      for (const fs::path& folder : valuesOf(flag)) {
        std::error_code error;
        if (fs::exists(folder / "Metal/MTLPrivate.hpp", error) ||
            fs::exists(folder / "MTLPrivate.hpp", error))
          return true;
      }
    }
    return false;
  }

  Arguments compilerFlags() const {
    Arguments flags{"-fblocks", "-fobjc-runtime=macosx-10.15", "-fno-delete-null-pointer-checks"};
    if (sdk_.isApple)
      flags.insert(flags.end(),
                   {"-D__APPLE__", "-D__MACH__", "-isystem", sdk_.root / "apple/include"});
    if (usesLibcxx()) flags.emplace_back("-stdlib=libc++");
    // It is signed on every Mac, but not on Linux for arm64.
    flags.emplace_back("-fsigned-char");
    // To Apple's Clang this is only a warning.
    flags.emplace_back("-Wno-error=incompatible-pointer-types");
    // A Mac's headers declare POSIX and BSD's functions whatever the language's standard.
    if (!hasPrefix("-D_DEFAULT_SOURCE")) flags.emplace_back("-D_DEFAULT_SOURCE=");
    flags.insert(flags.end(), {"-isystem", sdk_.root / "include"});
    if (hasOwnMetalCpp()) {
      flags.insert(flags.end(), {"-idirafter", sdk_.headers});
    } else {
      // Only a folder of its own can come first, since the C++ headers may be in /usr/include.
      flags.insert(flags.end(), {"-I", sdk_.root / "metal-cpp", "-idirafter", sdk_.headers});
      for (const char* folder : {"Foundation/", "Metal/", "QuartzCore/"})
        flags.push_back(fmt::format("--system-header-prefix={}", folder));
    }
    // Builds mostly ask for modules so as not to name frameworks, and Linux's headers are not made
    // for them.
    const auto imports = [](const std::string& word) {
      return contentsOf(word).find("@import ") != std::string::npos;
    };
    if (user_.usesModules && anyArgument(imports))
      flags.insert(flags.end(), {"-fmodules", "-fcxx-modules"});
    return flags;
  }

  void portAssembly(bool links) {
    for (size_t i = 0; i < user_.arguments.size(); ++i) {
      const fs::path path = user_.arguments[i];
      if ((path.extension() != ".s" && path.extension() != ".S") ||
          (i != 0 && user_.arguments[i - 1] == "-o"))
        continue;
      const auto ported = portedAssembly(contentsOf(path));
      if (!ported) continue;
      // The same name gives the same output, and -I the same includes.
      const fs::path folder = scratch_.path() / std::to_string(i);
      fs::create_directory(folder);
      std::ofstream(folder / path.filename()) << *ported;
      user_.arguments[i] = folder / path.filename();
      addQuietly(user_.arguments, {"-I", fs::absolute(path).parent_path()});
    }
    if (!links || user_.sections.empty()) return;
    std::ofstream(scratch_.path() / "sections.s") << assemblyFor(user_.sections);
    user_.arguments.insert(user_.arguments.end(),
                           {"-x", "assembler", scratch_.path() / "sections.s"});
  }

  void renameLibraries() {
    const std::vector<fs::path> folders = valuesOf("-L");
    for (std::string& word : user_.arguments) {
      if (word == "-lc++" || word == "-lstdc++") word = usesLibcxx() ? "-lc++" : "-lstdc++";
      if (word == "-lomp") word = "-fopenmp";
      if (!word.starts_with("-l")) continue;
      const std::string dylib = "lib" + word.substr(2) + ".dylib";
      const auto has = [&](const fs::path& folder) {
        std::error_code error;
        return fs::exists(folder / dylib, error);
      };
      if (std::ranges::any_of(folders, has)) word = "-l:" + dylib;
    }
  }

  Arguments linkerFlags() const {
    Arguments flags{"-L",       sdk_.root / "lib", "-L",       sdk_.libraries,
                    "-Xlinker", "-rpath",          "-Xlinker", sdk_.libraries};
    // Like Apple's linker, lld takes libraries in any order, and optimises at link time.
    const bool hasLld = fs::exists(clang_.parent_path() / "ld.lld");
    if (hasLld && !hasPrefix("-fuse-ld=")) flags.emplace_back("-fuse-ld=lld");
    // Only the bounds of Objective-C's sections are referred to.
    flags.emplace_back("-Wl,-z,nostart-stop-gc");
    if (hasAny({"-r", "-static"})) return flags;
    // Debian 12 pairs libc++ 22's headers with release 19's shared library. The archive has the
    // rest.
    if (linksLibcxx() && fs::exists(clang_.parent_path() / "../lib/libc++.a"))
      flags.insert(flags.end(), {"-lc++", clang_.parent_path() / "../lib/libc++.a"});
    if (user_.usesAccelerate)
      flags.insert(flags.end(), {"-L", sdk_.root / "accelerate", "-lAccelerate"});
    flags.insert(flags.end(),
                 {"-Wl,--push-state,--as-needed", "-lingot", "-lm", "-Wl,--pop-state"});
    return flags;
  }

  const Sdk& sdk_;
  const fs::path clang_;
  const bool isCxx_;
  Translation user_;
  ScratchFolder scratch_;
};

}  // namespace

Result<int> runClang(const Sdk& sdk, bool isCxx, const Arguments& arguments) {
  INGOT_LET(clang, findClang());
  INGOT_LET(translation, translate(arguments));
  return Invocation(sdk, clang, isCxx, std::move(translation)).run();
}

}  // namespace ingot::sdk
