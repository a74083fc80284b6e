// Random kernels must give the reference executor's results on the vectoriser and on a GPU.
// INGOT_TEST_FIRST_SEED and INGOT_TEST_SEEDS choose other kernels, for a longer search.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <random>

#include "backends/cpu/cpu_device.hpp"
#include "backends/cuda/cuda_device.hpp"
#include "compiler/compiler.hpp"
#include "random_kernel.hpp"

namespace ingot::test {
namespace {

using Words = std::vector<uint32_t>;

std::unique_ptr<hal::Device> openCpu(bool usesReferenceExecutor) {
  Config config = Config::read().value();
  config.usesReferenceExecutor = usesReferenceExecutor;
  return cpu::openDevice(config);
}

unsigned numberIn(const char* variable, unsigned otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? parseNumber(text, 0, 1U << 30).value() : otherwise;
}

Result<std::vector<std::shared_ptr<hal::Program>>> loadPrograms(
    hal::Device& device, const std::shared_ptr<const abi::Kernel>& kernel, const abi::Grid& grid,
    bool isGeneral) {
  std::vector<abi::Variant> variants;
  device.chooseCode(grid, [&](const hal::CodeChoice& choice) {
    variants.push_back(isGeneral || choice.own.clipped ? choice.general : choice.own);
  });
  std::map<abi::Variant, std::shared_ptr<hal::Program>> loaded;
  std::vector<std::shared_ptr<hal::Program>> programs;
  for (const abi::Variant& variant : variants) {
    if (!loaded.contains(variant)) {
      INGOT_LET(image, kernel->generate(variant));
      loaded[variant] = device.makeProgram(kernel);
      INGOT_TRY(loaded[variant]->load(image));
    }
    programs.push_back(loaded[variant]);
  }
  return programs;
}

// What bounds checks need on the CPU, for a kernel that stays within its buffers.
class Bounds {
 public:
  Bounds(const abi::Checks& checks, const std::array<uint64_t, 3>& words)
      : bytes_(sizeof(abi::Validation) + checks.sites.size() * sizeof(abi::BadAccess)) {
    abi::Validation validation{.allocations = reinterpret_cast<uint64_t>(&kNoAllocation),
                               .allocationCount = 1,
                               .checker = &checker_};
    for (size_t i = 0; i < words.size(); ++i)
      validation.slots[i].size = words[i] * sizeof(uint32_t);
    std::memcpy(bytes_.data(), &validation, sizeof validation);
  }

  uint64_t address() const { return reinterpret_cast<uint64_t>(bytes_.data()); }

 private:
  static uint64_t vet(abi::Checker*, const abi::GroupRun*, uint32_t, uint32_t, uint32_t, uint32_t,
                      uint64_t address, uint64_t start, uint64_t limit) {
    EXPECT_LT(address - start, limit);
    return address;
  }

  static constexpr abi::Allocation kNoAllocation{};
  static inline abi::Checker checker_{.vet = vet};
  std::vector<std::byte> bytes_;
};

// The output buffer, followed by the counters.
Result<Words> run(hal::Device& device, const abi::SpecializedFunction& function,
                  const abi::Grid& grid, bool isGeneral, bool validates) {
  Words input(RandomKernel::kInputWords);
  std::ranges::generate(input, std::mt19937());
  const size_t outputWords = abi::volume(grid.threads) * RandomKernel::kOutputWords;
  Words output(outputWords + RandomKernel::kCounters);

  INGOT_LET(kernel,
            ingotCompiler()->specialize(
                {.kernel = function, .target = device.info().target, .validates = validates}));
  INGOT_LET(programs, loadPrograms(device, kernel, grid, isGeneral));
  INGOT_LET(in, device.allocate(input.size() * sizeof(uint32_t)));
  INGOT_LET(out, device.allocate(output.size() * sizeof(uint32_t)));
  INGOT_LET(inContents, in->contents());
  INGOT_LET(outContents, out->contents());
  std::memcpy(inContents, input.data(), input.size() * sizeof(uint32_t));

  const Bounds bounds(kernel->usage().checks, {input.size(), outputWords, RandomKernel::kCounters});
  const std::array addresses{in->address(), out->address(),
                             out->address() + outputWords * sizeof(uint32_t)};
  const hal::DispatchExtras extras{.validation = bounds.address()};
  hal::CommandList list;
  hal::Dispatch dispatch{
      .boundSlots = 0b111, .addresses = addresses.data(), .extras = &extras, .grid = grid};
  std::ranges::transform(programs, dispatch.programs.begin(), &std::shared_ptr<hal::Program>::get);
  list.commands.emplace_back(dispatch);
  list.memory = {{in.get(), false}, {out.get(), true}};
  INGOT_LET(stream, device.makeStream());
  INGOT_LET(submission, stream->submit(list, {}, {}));
  INGOT_TRY(submission->wait());
  std::memcpy(output.data(), outContents, output.size() * sizeof(uint32_t));
  return output;
}

Status compare(hal::Device& device, hal::Device& reference, const RandomKernel& kernel,
               bool validates) {
  INGOT_LET(library, ingotCompiler()->compile(kernel.source, {}));
  INGOT_LET(function, library->function("k"));
  INGOT_LET(expected, run(reference, {function}, kernel.grid, kernel.runsGeneralCode, false));
  INGOT_LET(actual, run(device, {function}, kernel.grid, kernel.runsGeneralCode, validates));
  const auto [want, got] = std::ranges::mismatch(expected, actual);
  if (want == expected.end()) return {};
  return fail(ErrorKind::Internal, "word {} is {}, and {} on the reference executor",
              want - expected.begin(), *got, *want);
}

void expectAgreement(hal::Device& device, unsigned usualCount = 100, bool validates = false) {
  const auto reference = openCpu(/*usesReferenceExecutor=*/true);
  const unsigned first = numberIn("INGOT_TEST_FIRST_SEED", 1);
  const unsigned count = numberIn("INGOT_TEST_SEEDS", usualCount);
  for (unsigned seed = first; seed < first + count; ++seed) {
    const RandomKernel kernel = randomKernel(seed);
    const Status status = compare(device, *reference, kernel, validates);
    const auto& [threads, size, groups] = kernel.grid;
    EXPECT_TRUE(status) << fmt::format("seed {}, {}x{}x{} threads in groups of {}x{}x{}: {}\n{}",
                                       seed, threads[0], threads[1], threads[2], size[0], size[1],
                                       size[2], status.error().message, kernel.source);
  }
}

TEST(Differential, TheVectoriserAgreesWithTheReferenceExecutor) {
  expectAgreement(*openCpu(/*usesReferenceExecutor=*/false));
}

TEST(Differential, BoundsChecksChangeNoResult) {
  expectAgreement(*openCpu(/*usesReferenceExecutor=*/false), 15, /*validates=*/true);
}

TEST(Differential, AnNvidiaGpuAgreesWithTheReferenceExecutor) {
  const auto gpu = cuda::openDevice(0, Config::read().value());
  if (!gpu) GTEST_SKIP() << gpu.error().message;
  expectAgreement(**gpu);
}

}  // namespace
}  // namespace ingot::test
