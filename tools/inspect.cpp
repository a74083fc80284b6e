#include "commands.hpp"
#include "files/apple_library.hpp"
#include "files/disk.hpp"
#include "files/kernel_file.hpp"
#include "flags.hpp"
#include "inputs.hpp"
#include "support/report.hpp"
#include "wording.hpp"

namespace ingot::tools {
namespace {

using abi::DataType;

constexpr const char* kUsage = R"(Usage: ingot inspect [--json [FILE]] [FLAGS] FILE

Shows the functions of a source, object file, bundle, library or archive: their arguments, types
and constants. A source takes the flags of `ingot compile`, such as -I and -D.

Example: ingot inspect default.metallib --json
)";

// Types are shared, so a small file can describe a tree of any size.
constexpr size_t kMaxTypesOfFunction = 1'000'000;

const char* nameOf(abi::Access access) {
  return std::array{"read", "read_write", "write"}[static_cast<size_t>(access)];
}

const char* nameOf(abi::FunctionKind kind) {
  return std::array{"kernel", "visible", "intersection"}[static_cast<size_t>(kind)];
}

Json describe(const abi::Type& type, size_t& budget) {
  if (budget == 0) return nullptr;
  --budget;
  Json json{{"name", type.name},
            {"dataType", type.dataType == DataType::None ? "none" : abi::nameOf(type.dataType)},
            {"size", type.size},
            {"alignment", type.alignment}};
  if (type.dataType == DataType::Struct) json["members"] = Json::array();
  for (const abi::Member& member : type.members) {
    json["members"].push_back({{"name", member.name},
                               {"offset", member.offset},
                               {"id", member.id},
                               {"type", describe(*member.type, budget)}});
  }
  if (type.dataType == DataType::Array) json["length"] = type.length;
  if (type.dataType == DataType::Pointer || type.texture || type.tensor)
    json["access"] = nameOf(type.access);
  if (type.element) json["element"] = describe(*type.element, budget);
  return json;
}

// Function constants and stage-in attributes have the same fields.
Json describeScalars(const auto& list) {
  Json json = Json::array();
  for (const auto& [name, index, dataType, required] : list) {
    json.push_back({{"name", name},
                    {"index", index},
                    {"dataType", abi::nameOf(dataType)},
                    {"required", required}});
  }
  return json;
}

Result<Json> describe(const abi::FunctionInfo& function) {
  Json json{{"name", function.name},
            {"kind", nameOf(function.kind)},
            {"bindings", Json::array()},
            {"constants", describeScalars(function.constants)},
            {"attributes", describeScalars(function.attributes)}};
  size_t budget = kMaxTypesOfFunction;
  for (const abi::Binding& binding : function.bindings) {
    json["bindings"].push_back({{"name", binding.name},
                                {"kind", abi::nameOf(binding.kind)},
                                {"index", binding.index},
                                {"access", nameOf(binding.access)},
                                {"isConstant", binding.isConstant},
                                {"type", describe(*binding.type, budget)}});
  }
  if (function.maxThreadsPerGroup)
    json["maxTotalThreadsPerThreadgroup"] = *function.maxThreadsPerGroup;
  if (budget > 0) return json;
  return fail(ErrorKind::Unsupported, "the arguments of {} have over {} members in all",
              function.name, kMaxTypesOfFunction);
}

Result<Json> describeLibrary(const files::LibraryFile& library, const std::string& name) {
  const bool isDynamic = library.kind == files::Kind::DynamicLibrary;
  const char* linked = isDynamic ? "dynamic library" : "library";
  Json json{{"kind", library.kind == files::Kind::Object ? "object" : linked}};
  if (isDynamic) json["installName"] = library.installName;
  json["dependencies"] = library.dependencies;
  json["exports"] = library.definitions ? library.definitions->exports : std::vector<std::string>();
  json["functions"] = Json::array();
  for (const files::PackedFunction& packed : library.functions) {
    INGOT_LET(function, files::naming(name, packed.unpack()));
    INGOT_LET(described, describe(function.info));
    described["imports"] = function.code.imports;
    json["functions"].push_back(std::move(described));
  }
  return json;
}

// A function that cannot be read is listed with the reason.
Result<Json> describeAppleLibrary(const Input& input) {
  INGOT_LET(functions, files::naming(input.name, files::decodeAppleLibrary(input.bytes)));
  Json json{{"kind", "library of Apple's"}, {"functions", Json::array()}};
  for (const abi::AppleFunction& function : functions) {
    const auto info = files::naming(input.name, ingotCompiler()->reflectApples(function));
    INGOT_LET(described, describe(info.value_or(abi::FunctionInfo{
                             .name = std::string(function.name), .kind = function.kind})));
    if (!info) described["error"] = info.error().message;
    json["functions"].push_back(std::move(described));
  }
  return json;
}

Result<Json> describeArchive(const Input& input) {
  INGOT_LET(entries, files::naming(input.name, files::decodeArchive(input.bytes)));
  Json json{{"kind", "archive"}, {"functions", Json::array()}};
  for (const files::ArchiveEntry& entry : entries) {
    INGOT_LET(described, describe(entry.info));
    if (!entry.packedKernel.empty()) {
      described["processor"] = entry.generator.processor;
      described["build"] = entry.generator.build;
    }
    json["functions"].push_back(std::move(described));
  }
  return json;
}

Result<Json> describeFile(const Input& input, const Flags& flags) {
  if (!files::isCompiled(input.bytes)) {
    INGOT_LET(object, compileSource(input, flags));
    INGOT_LET(json, describeLibrary(object, input.name));
    json["kind"] = "source";
    return std::move(json);
  }
  if (files::isAppleLibrary(input.bytes)) return describeAppleLibrary(input);
  INGOT_LET(container, files::naming(input.name, files::unseal(input.bytes)));
  if (container.kind == files::Kind::Archive) return describeArchive(input);
  INGOT_LET(library, files::naming(input.name, files::decodeLibrary(input.bytes)));
  return describeLibrary(library, input.name);
}

// Lists together what all the members have.
Result<Json> describeBundle(const Input& input, const Flags& flags) {
  INGOT_LET(members, membersOf(input));
  Json json{{"kind", "bundle"}};
  constexpr std::array kLists{"dependencies", "exports", "functions"};
  for (const char* list : kLists) json[list] = Json::array();
  for (const Input& member : members) {
    INGOT_LET(described, describeFile(member, flags));
    for (const char* list : kLists) {
      for (Json& item : described[list]) json[list].push_back(std::move(item));
    }
  }
  return json;
}

// Prints the same facts for people.
class Printer {
 public:
  std::string print(const std::string& name, const Json& file) {
    line(0, "{}: {}", name, plain(file["kind"]));
    if (file.contains("installName")) line(1, "install name {}", plain(file["installName"]));
    list(file, "dependencies", "depends on");
    list(file, "exports", "exports");
    for (const Json& function : file["functions"]) printFunction(function);
    return std::move(text_);
  }

 private:
  static std::string plain(const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  }

  template <class... Args>
  void line(size_t depth, fmt::format_string<Args...> format, Args&&... args) {
    text_ += std::string(2 * depth, ' ') + fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  void list(const Json& owner, const char* key, const char* label) {
    for (const Json& item : owner.value(key, Json::array())) line(1, "{} {}", label, plain(item));
  }

  void printFunction(const Json& function) {
    line(0, "\n{} {}", plain(function["kind"]), plain(function["name"]));
    if (function.contains("error")) line(1, "error: {}", plain(function["error"]));
    if (function.contains("build"))
      line(1, "for {}, by build {}", plain(function["processor"]), plain(function["build"]));
    if (const auto limit = function.find("maxTotalThreadsPerThreadgroup"); limit != function.end())
      line(1, "at most {} threads in a threadgroup", plain(*limit));
    for (const Json& binding : function["bindings"]) {
      const Json& type = binding["type"];
      line(1, "{}({}) {}: {}, {}, size {}, alignment {}", plain(binding["kind"]),
           plain(binding["index"]), plain(binding["name"]), plain(type["name"]),
           plain(binding["access"]), plain(type["size"]), plain(type["alignment"]));
      printMembers(type, 2);
    }
    printScalars(function["attributes"], "attribute");
    printScalars(function["constants"], "function_constant");
    list(function, "imports", "imports");
  }

  void printScalars(const Json& items, const char* attribute) {
    for (const Json& item : items) {
      line(1, "{}({}) {}: {}{}", attribute, plain(item["index"]), plain(item["name"]),
           plain(item["dataType"]), item["required"].get<bool>() ? "" : ", optional");
    }
  }

  void printMembers(const Json& type, size_t depth) {
    if (type.contains("element")) printMembers(type["element"], depth);
    if (!type.contains("members")) return;
    for (const Json& member : type["members"]) {
      line(depth, "{}: {}, offset {}, id {}", plain(member["name"]), plain(member["type"]["name"]),
           plain(member["offset"]), plain(member["id"]));
      printMembers(member["type"], depth + 1);
    }
  }

  std::string text_;
};

Status checkUsage(const Flags& flags) {
  if (flags.inputs.size() != 1) return invalid("inspect takes one file");
  INGOT_TRY(checkBuildsNothing(flags));
  return checkInputsSurvive(flags.inputs, {flags.output});
}

Status inspectFile(const Flags& flags, bool asJson) {
  INGOT_LET(input, Input::read(flags.inputs.front()));
  INGOT_LET(json, (isBundle(input.bytes) ? describeBundle : describeFile)(input, flags));
  return writeOutput(flags.output.empty() ? "-" : flags.output,
                     asJson ? textOf(json) : Printer().print(input.name, json));
}

}  // namespace

int inspect(std::vector<std::string> arguments) {
  constexpr std::string_view kJsonTo = "--json=";
  bool asJson = std::erase(arguments, "--json") > 0;
  for (std::string& argument : arguments) {
    if (!argument.starts_with(kJsonTo)) continue;
    argument.replace(0, kJsonTo.size(), "-o");
    asJson = true;
  }
  const auto flags = parseFlags(arguments);
  if (flags && flags->showsHelp) return exitStatusOf(writeOutput("-", kUsage));
  if (exitStatusOf(flags.and_then(checkUsage)) != EXIT_SUCCESS) return kUsageError;
  return exitStatusOf(inspectFile(*flags, asJson));
}

}  // namespace ingot::tools
