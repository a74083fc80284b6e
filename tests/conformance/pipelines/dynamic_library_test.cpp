#include <fstream>

#include "pipelines/support.hpp"

namespace ingot::test::pipelines {
namespace {

using Libraries = std::vector<const NS::Object*>;

constexpr const char* kKernel = R"(
namespace shop { int price(int count); }
kernel void k(device int* v, uint i [[thread_position_in_grid]]) { v[i] = shop::price(v[i]); }
)";
constexpr const char* kShop = R"(
extern constant int postage;
constant int postage = 5;
static int hidden() { return 0; }
int unitPrice() { return 10; }
namespace shop { int price(int count) { return count * unitPrice() + postage + hidden(); } }
)";
constexpr const char* kReseller = R"(
int unitPrice();
namespace shop { int price(int count) { return count * (unitPrice() + 1); } }
)";

MTL::Library* compile(const char* source, const Libraries& libraries,
                      const std::string& installName = "") {
  auto* options = make<MTL::CompileOptions>();
  options->setLibraries(array(libraries));
  options->setLibraryType(installName.empty() ? MTL::LibraryTypeExecutable
                                              : MTL::LibraryTypeDynamic);
  options->setInstallName(string(installName));
  return makeLibrary(source, options);
}

MTL::DynamicLibrary* dynamic(const char* source, const std::string& installName,
                             const Libraries& libraries = {}) {
  return device()
      ->newDynamicLibrary(compile(source, libraries, installName), nullptr)
      ->autorelease();
}

MTL::ComputePipelineDescriptor* describeAgainst(const Libraries& libraries) {
  return describe(function(compile(kKernel, libraries), "k"));
}

int priceOfThree(const MTL::ComputePipelineDescriptor* descriptor) {
  return applied(build(descriptor), {3})[0];
}

TEST(DynamicLibrary, DefinesWhatAKernelDeclares) {
  EXPECT_TRUE(device()->supportsDynamicLibraries());
  const MTL::Library* library = compile(kShop, {}, "libshop");
  EXPECT_EQ(library->type(), MTL::LibraryTypeDynamic);
  EXPECT_EQ(text(library->installName()), "libshop");
  const MTL::DynamicLibrary* shop = device()->newDynamicLibrary(library, nullptr)->autorelease();
  EXPECT_EQ(text(shop->installName()), "libshop");
  EXPECT_EQ(shop->device(), device());
  EXPECT_EQ(priceOfThree(describeAgainst({shop})), 35);
}

TEST(DynamicLibrary, ExportsConstants) {
  const char* source =
      "extern constant int postage; kernel void k(device int* v) { *v += postage; }";
  EXPECT_EQ(priceOfThree(describe(function(compile(source, {dynamic(kShop, "libshop")}), "k"))), 8);
}

TEST(DynamicLibrary, ItsFunctionConstantsGetTheKernelsValues) {
  const char* shop = R"(
constant int unit [[function_constant(1)]];
constant int postage [[function_constant(2)]];
namespace shop {
int price(int count) { return count * unit + (is_function_constant_defined(postage) ? postage : 1); }
})";
  MTL::Library* library = compile(kKernel, {dynamic(shop, "libshop")});
  const auto priceWith = [&](const MTL::FunctionConstantValues* values) {
    return priceOfThree(
        describe(library->newFunction(MTLSTR("k"), values, nullptr)->autorelease()));
  };
  auto* values = make<MTL::FunctionConstantValues>();
  const int unit = 7;
  values->setConstantValue(&unit, MTL::DataTypeInt, NS::UInteger{1});
  EXPECT_EQ(priceWith(values), 22);
  const int postage = 100;
  values->setConstantValue(&postage, MTL::DataTypeInt, MTLSTR("postage"));
  EXPECT_EQ(priceWith(values), 121);
}

TEST(DynamicLibrary, AnUnresolvedSymbolIsNamed) {
  EXPECT_THAT(buildError(describeAgainst({})), HasSubstr("'shop::price(int)'"));
  EXPECT_THAT(buildError(describeAgainst({dynamic(kReseller, "libreseller")})),
              HasSubstr("'unitPrice()'"));
}

TEST(DynamicLibrary, PreloadingOverridesSymbolsInOrder) {
  MTL::ComputePipelineDescriptor* descriptor = describeAgainst({dynamic(kShop, "libshop")});
  const auto* sale =
      dynamic("int unitPrice() { return 7; } int hidden() { return 1000; }", "libsale");
  const auto* dear = dynamic("int unitPrice() { return 20; }", "libdear");
  descriptor->setPreloadedLibraries(array({sale}));
  EXPECT_EQ(priceOfThree(descriptor), 26);
  descriptor->setPreloadedLibraries(array({sale, dear}));
  EXPECT_EQ(priceOfThree(descriptor), 26);
  descriptor->setInsertLibraries(array({dear, sale}));
  EXPECT_EQ(priceOfThree(descriptor), 65);
}

TEST(DynamicLibrary, APreloadedLibraryReplacesTheOneWithItsInstallName) {
  MTL::ComputePipelineDescriptor* descriptor = describeAgainst({dynamic(kShop, "libshop")});
  descriptor->setPreloadedLibraries(array({dynamic(kReseller, "libshop")}));
  EXPECT_THAT(buildError(descriptor), HasSubstr("'unitPrice()'"));
}

TEST(DynamicLibrary, ALinkedFunctionBringsItsOwn) {
  const MTL::Function* visible =
      function(compile("int unitPrice(); [[visible]] int f() { return unitPrice(); }",
                       {dynamic(kShop, "libshop")}),
               "f");
  EXPECT_EQ(
      priceOfThree(describe(
          makeFunction("[[visible]] int f(); kernel void k(device int* v) { *v *= f(); }", "k"),
          {visible})),
      30);
}

// Saves a reseller that depends on a shop, and gives a pipeline that knows only the reseller's
// file.
MTL::ComputePipelineDescriptor* saveBoth(const Folder& folder, const std::string& shopName) {
  MTL::DynamicLibrary* shop = dynamic(kShop, shopName);
  EXPECT_TRUE(shop->serializeToURL(folder.url("shop.metallib"), nullptr));
  EXPECT_TRUE(dynamic(kReseller, "libreseller", {shop})
                  ->serializeToURL(folder.url("reseller.metallib"), nullptr));
  const auto* reseller =
      device()->newDynamicLibrary(folder.url("reseller.metallib"), nullptr)->autorelease();
  EXPECT_EQ(text(reseller->installName()), "libreseller");
  return describeAgainst({reseller});
}

TEST(DynamicLibrary, ASavedLibraryFindsItsDependenciesByInstallName) {
  const Folder folder;
  const std::string path = folder.path / "shop.metallib";
  EXPECT_EQ(priceOfThree(saveBoth(folder, path)), 33);
  const auto program = std::filesystem::canonical("/proc/self/exe").parent_path();
  EXPECT_EQ(priceOfThree(saveBoth(
                folder, "@executable_path/" + std::filesystem::relative(path, program).native())),
            33);

  MTL::ComputePipelineDescriptor* descriptor = saveBoth(folder, "@loader_path/shop.metallib");
  EXPECT_EQ(priceOfThree(descriptor), 33);
  ASSERT_TRUE(dynamic("int unitPrice() { return 1; }", "libshop")
                  ->serializeToURL(folder.url("shop.metallib"), nullptr));
  EXPECT_EQ(priceOfThree(descriptor), 6);

  std::filesystem::remove(path);
  EXPECT_THAT(buildError(descriptor),
              testing::AllOf(HasSubstr("@loader_path/shop.metallib"), HasSubstr(path)));
  descriptor->setPreloadedLibraries(
      array({dynamic("int unitPrice() { return 2; }", "@loader_path/shop.metallib")}));
  EXPECT_EQ(priceOfThree(descriptor), 9);
}

TEST(DynamicLibrary, MisuseGivesAnError) {
  NS::Error* error = nullptr;
  EXPECT_EQ(device()->newDynamicLibrary(makeLibrary(kShop), &error), nullptr);
  EXPECT_EQ(text(error->domain()), "MTLDynamicLibraryDomain");
  EXPECT_EQ(error->code(), MTL::DynamicLibraryErrorUnsupported);

  const Folder folder;
  std::ofstream(folder.path / "text") << "no library";
  for (const char* name : {"text", "absent"}) {
    EXPECT_EQ(device()->newDynamicLibrary(folder.url(name), &error), nullptr);
    EXPECT_EQ(error->code(), MTL::DynamicLibraryErrorInvalidFile);
    EXPECT_THAT(text(error), HasSubstr(name));
  }
  EXPECT_FALSE(dynamic(kShop, "libshop")->serializeToURL(folder.url("text/shop"), &error));
  EXPECT_THAT(text(error), HasSubstr("text/shop"));

  auto* options = make<MTL::CompileOptions>();
  options->setLibraryType(MTL::LibraryTypeDynamic);
  EXPECT_THAT(compileError(kShop, options), HasSubstr("needs an installName"));
  EXPECT_EQ(compile(kKernel, {}, "libkernel")->newFunction(MTLSTR("k"), nullptr, &error), nullptr);
  EXPECT_THAT(text(error), HasSubstr("LibraryTypeDynamic"));
}

}  // namespace
}  // namespace ingot::test::pipelines
