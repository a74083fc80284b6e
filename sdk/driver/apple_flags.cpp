#include "apple_flags.hpp"

#include <algorithm>
#include <deque>
#include <span>
#include <sstream>

#include "support/processor/processor.hpp"

namespace fs = std::filesystem;

namespace ingot::sdk {
namespace {

constexpr bool kIsArm = kArchitectureName == "arm64";

using Values = std::span<const std::string>;

// A flag of Apple's linker. Its Clang also takes most of them bare.
struct LinkerFlag {
  std::string_view name;
  size_t valueCount;
  void (*apply)(Translation&, Values) = nullptr;  // Null if it has no meaning here.
};

void tellLinker(Translation& out, std::initializer_list<std::string> words) {
  for (const std::string& word : words)
    out.arguments.insert(out.arguments.end(), {"-Xlinker", word});
}

// Ingot's library is always linked, and holds every framework that it has a part of.
void linkFramework(Translation& out, Values name) {
  out.usesAccelerate |= name[0] == "Accelerate";
  if (name[0] == "OpenCL") out.arguments.emplace_back("-lOpenCL");
}

void addSearchPath(Translation& out, Values value) {
  std::string path = value[0];
  for (const std::string_view origin : {"@loader_path", "@executable_path"}) {
    if (path.starts_with(origin)) path.replace(0, origin.size(), "$ORIGIN");
  }
  tellLinker(out, {"-rpath", path});
}

void linkShared(Translation& out, Values) { out.arguments.emplace_back("-shared"); }

const std::initializer_list<LinkerFlag> kLinkerFlags = {
    {"-framework", 1, linkFramework},
    {"-weak_framework", 1, linkFramework},
    {"-rpath", 1, addSearchPath},
    {"-dynamiclib", 0, linkShared},
    {"-bundle", 0, linkShared},
    {"-sectcreate", 3,
     [](Translation& out, Values each) { out.sections.push_back({each[0], each[1], each[2]}); }},
    {"-install_name", 1,
     [](Translation& out, Values name) {
       tellLinker(out, {"-soname", fs::path(name[0]).filename()});
     }},
    {"-force_load", 1,
     [](Translation& out, Values archive) {
       tellLinker(out, {"--whole-archive", archive[0], "--no-whole-archive"});
     }},
    {"-dead_strip", 0, [](Translation& out, Values) { tellLinker(out, {"--gc-sections"}); }},
    {"-arch", 1},
    {"-compatibility_version", 1},
    {"-current_version", 1},
    {"-undefined", 1},
    {"-exported_symbols_list", 1},
    {"-exported_symbol", 1},
    {"-syslibroot", 1},
    {"-flat_namespace", 0},
    {"-headerpad_max_install_names", 0},
    {"-search_paths_first", 0},
    {"-no_warn_duplicate_libraries", 0},
    {"-ld_classic", 0},
};

// These two mean something else to the compiler.
const std::initializer_list<LinkerFlag> kLinkerOnlyFlags = {{"-U", 1}, {"-ObjC", 0}};

// A word, and whether it came by way of -Wl or -Xlinker.
struct Word {
  std::string text;
  bool isForLinker = false;
};

// Reads response files, and splits what holds several words.
void addWords(std::deque<Word>& words, const std::string& text, bool isForLinker, int depth = 0) {
  constexpr int kMaxNesting = 16;
  if (text.starts_with('@') && depth < kMaxNesting && fs::is_regular_file(text.substr(1))) {
    std::istringstream file(contentsOf(text.substr(1)));
    for (std::string word; file >> std::quoted(word);)
      addWords(words, word, isForLinker, depth + 1);
  } else if (text.starts_with("-Wl,")) {
    std::istringstream list(text.substr(4));
    for (std::string word; std::getline(list, word, ',');) addWords(words, word, true, depth);
  } else if (text.starts_with("-framework ")) {
    std::istringstream list(text);
    for (std::string word; list >> word;) words.push_back({word, isForLinker});
  } else {
    words.push_back({text, isForLinker});
  }
}

const LinkerFlag* findLinkerFlag(const Word& word) {
  for (const auto& flags : {kLinkerFlags, word.isForLinker ? kLinkerOnlyFlags : kLinkerFlags}) {
    const auto* found = std::ranges::find(flags, word.text, &LinkerFlag::name);
    if (found != flags.end()) return found;
  }
  return nullptr;
}

bool namesApple(std::string_view target) { return target.find("-apple") != std::string::npos; }

// Returns how many words a compiler's flag has, if it is only about Apple's systems or processors.
size_t wordsToDrop(const std::deque<Word>& words) {
  const std::string& flag = words[0].text;
  if (words.size() > 1) {
    if (flag == "-isysroot" || flag == "-iframework" || flag == "-F") return 2;
    if (flag == "-target" && namesApple(words[1].text)) return 2;
  }
  for (const char* prefix : {"-mmacosx-version-min=", "-mmacos-version-min=", "-mcpu=apple",
                             "-mtune=apple", "-F", "-isysroot", "-fobjc-link-runtime"}) {
    if (flag.starts_with(prefix)) return 1;
  }
  if (!kIsArm && flag.starts_with("-march=armv")) return 1;
  return flag.starts_with("--target=") && namesApple(flag) ? 1 : 0;
}

// The compiler passes on the word after each of these untouched.
bool takesOpaqueValue(std::string_view flag) {
  return flag == "-Xclang" || flag == "-Xpreprocessor" || flag == "-Xassembler" || flag == "-mllvm";
}

}  // namespace

Result<Translation> translate(const Arguments& arguments) {
  std::deque<Word> words;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const bool isForLinker = arguments[i] == "-Xlinker" && i + 1 < arguments.size();
    addWords(words, arguments[i += isForLinker], isForLinker);
  }
  Translation out;
  while (!words.empty()) {
    const auto& [text, isForLinker] = words.front();
    size_t used = 1;
    if (const LinkerFlag* flag = findLinkerFlag(words.front())) {
      if (words.size() <= flag->valueCount) return invalid("{} lacks a value", text);
      Arguments values;
      for (; used <= flag->valueCount; ++used) values.push_back(words[used].text);
      if (flag->apply != nullptr) flag->apply(out, values);
    } else if (isForLinker) {
      tellLinker(out, {text});
    } else if (const size_t dropped = wordsToDrop(words)) {
      used = dropped;
    } else if (takesOpaqueValue(text) && words.size() > 1) {
      out.arguments.insert(out.arguments.end(), {text, words[used++].text});
    } else if (text == "-fmodules" || text == "-fcxx-modules") {
      out.usesModules = true;
    } else {
      out.arguments.push_back(!kIsArm && text == "-mcpu=native" ? "-march=native" : text);
    }
    words.erase(words.begin(), words.begin() + used);
  }
  return out;
}

}  // namespace ingot::sdk
