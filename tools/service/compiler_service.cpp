// libMTLCompiler: the private service that some clients call to turn a source into a library's
// bytes, since Metal's own API has no way to.
#include <array>
#include <cstring>

#include "flags.hpp"
#include "inputs.hpp"
#include "link.hpp"
#include "objc/blocks.hpp"

namespace ingot::tools {
namespace {

constexpr int kCompileRequest = 13;

// Words are parted by spaces, except between double quotes.
std::vector<std::string> wordsOf(std::string_view text) {
  std::vector<std::string> words(1);
  bool isQuoted = false;
  for (const char c : text) {
    if (c == '"') {
      isQuoted = !isQuoted;
    } else if (c == ' ' && !isQuoted) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

// A request holds the sizes of a source and of its flags, and then the two, each ended by nulls.
Result<std::string> answer(int kind, std::string_view request) {
  std::array<uint64_t, 2> sizes{};
  request.remove_prefix(request.copy(reinterpret_cast<char*>(sizes.data()), sizeof sizes));
  if (kind != kCompileRequest || sizes[0] > request.size())
    return invalid("Ingot's compiler service takes only whole requests to compile");
  const auto textIn = [](std::string_view part) { return part.substr(0, part.find('\0')); };
  std::vector<std::string> words = wordsOf(textIn(request.substr(sizes[0], sizes[1])));
  words.emplace_back("-");
  INGOT_LET(flags, parseFlags(words));
  const Input source{flags.source.name, std::string(textIn(request.substr(0, sizes[0])))};
  INGOT_LET(object, compileSource(source, flags));
  INGOT_LET(library, link({{source.name, std::move(object)}}, flags.link));
  // A reply's third word is the size of its header, and its fourth that of its warnings.
  const std::array<uint32_t, 4> header{0, 0, sizeof header, 0};
  return std::string(reinterpret_cast<const char*>(header.data()), sizeof header) +
         files::inApplesMarks(encode(library));
}

}  // namespace
}  // namespace ingot::tools

OBJC_EXPORT void* MTLCodeGenServiceCreate(const char* /*client*/) {
  static char stateless;
  return &stateless;
}

OBJC_EXPORT void MTLCodeGenServiceDestroy(void* /*service*/) {}

// The block is called before this returns, and is never copied, since clients forge it.
OBJC_EXPORT void MTLCodeGenServiceBuildRequest(void* /*service*/, void* /*unused*/, int kind,
                                               const char* request, size_t size,
                                               const void* block) {
  // Python's ctypes passes the size as an int.
  const auto reply = ingot::tools::answer(kind, {request, static_cast<uint32_t>(size)});
  ingot::objc::callBlock<int, const void*, size_t, const char*>(
      block, reply ? 0 : 1, reply ? reply->data() : nullptr, reply ? reply->size() : 0,
      reply ? nullptr : reply.error().message.c_str());
}
