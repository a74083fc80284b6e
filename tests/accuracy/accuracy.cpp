// Measures the maths functions on the default device, in the safe and the default math mode. It
// prints the tables that docs/accuracy.md holds, and fails if any function is past its bound.
//
// usage: accuracy [ROUNDS]
//
// A round has 65,536 samples. For 16-bit types they are all values of one argument, with random
// ones for the others.
#include <fmt/core.h>

#include <Metal/Metal.hpp>
#include <algorithm>
#include <atomic>
#include <random>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

#include "fast_bounds.hpp"
#include "functions.hpp"

namespace ingot::test {
namespace {

constexpr size_t kRound = 1 << 16;
constexpr int kSkipped = 77;

struct Column {
  const Format* format;
  bool isFast;
};

constexpr auto kColumns = std::to_array<Column>(
    {{&kFloat, false}, {&kHalf, false}, {&kBfloat, false}, {&kHalf, true}, {&kFloat, true}});

using Sample = std::array<uint32_t, 4>;  // x, y, z and the result.

std::vector<uint32_t> edgesOf(const Format& format) {
  std::vector<uint32_t> edges;
  for (const double value : {0.0, format.decode(1), format.smallestNormal(), 0.5, 1.0, 1.5, 2.0,
                             3.0, std::numbers::pi / 2, std::numbers::pi, 1 / format.ulpOf(1),
                             std::log(format.largest()), format.largest(), double{INFINITY}}) {
    for (const int step : {-1, 0, 1}) {
      for (const double sign : {1, -1})
        edges.push_back(format.encode(sign * std::abs(format.decode(format.encode(value) + step))));
    }
  }
  return edges;
}

// Any bits, or a number of an everyday size.
uint32_t randomValue(const Format& format, std::mt19937& random) {
  if (random() % 2 == 0) return random() >> (32 - format.bits());
  const int exponent = static_cast<int>(random() % 12) - 4;
  return format.encode(std::ldexp(static_cast<int32_t>(random()), exponent - 31));
}

void fillRound(std::span<Sample> samples, const Format& format, int arguments, size_t round) {
  std::mt19937 random(round);
  const std::vector<uint32_t> edges = edgesOf(format);
  for (size_t i = 0; i < samples.size(); ++i) {
    Sample& sample = samples[i];
    for (int at = 0; at < arguments; ++at) sample[at] = randomValue(format, random);
    if (round == 0 && i < edges.size() * edges.size()) {
      sample = {edges[i % edges.size()], edges[i / edges.size()], edges[random() % edges.size()]};
    }
    if (format.bits() == 16 && (round > 0 || arguments == 1)) sample[round % arguments] = i;
  }
}

// In ulps. Past the largest value, infinity counts as the next one.
double errorOf(const Format& format, double result, double exact) {
  if (std::isunordered(result, exact))
    return std::isnan(result) == std::isnan(exact) ? 0 : INFINITY;
  // MSL lets a float's denormals be flushed.
  if (result == 0 && std::abs(exact) < kFloat.smallestNormal()) return 0;
  if (std::isinf(result) && result == format.round(exact)) return 0;
  if (std::isinf(result))
    result = std::copysign(format.largest() + format.ulpOf(format.largest()), result);
  return std::abs(result - exact) / format.ulpOf(exact);
}

NS::String* string(const std::string& text) {
  return NS::String::string(text.c_str(), NS::UTF8StringEncoding);
}

MTL::ComputePipelineState* compile(MTL::Device* device, const Function& function,
                                   const Column& column) {
  const Format& format = *column.format;
  const std::string source = fmt::format(
      R"(using namespace metal;
         using T = {}; using Bits = {};
         kernel void k(device uint4* samples, uint i [[thread_position_in_grid]]) {{
           const T x = as_type<T>(Bits(samples[i].x)), y = as_type<T>(Bits(samples[i].y)),
                   z = as_type<T>(Bits(samples[i].z));
           int exponent;
           decltype(fabs(x)) other;
           samples[i].w = as_type<Bits>(T({}));
         }})",
      format.name, format.bits() == 16 ? "ushort" : "uint", function.call);
  auto* options = MTL::CompileOptions::alloc()->init()->autorelease();
  options->setFastMathEnabled(column.isFast);
  NS::Error* error = nullptr;
  auto* library = device->newLibrary(string(source), options, &error)->autorelease();
  if (library == nullptr) throw std::runtime_error(error->localizedDescription()->utf8String());
  return device->newComputePipelineState(library->newFunction(MTLSTR("k"))->autorelease(), &error)
      ->autorelease();
}

struct Measurement {
  double worst = 0;
  std::string failure;
};

// The default mode promises nothing of infinities, NaNs and a float's denormals.
bool isOrdinary(const Format& format, double value) {
  return std::abs(value) <= format.largest() &&
         (value == 0 || std::abs(value) >= kFloat.smallestNormal());
}

// A fast float's errors are given as shares of its bound, which varies with the argument.
Measurement measure(MTL::CommandQueue* queue, const Function& function, const Column& column,
                    size_t rounds) {
  const Format& format = *column.format;
  const bool isFastFloat = column.isFast && &format == &kFloat;
  if (isFastFloat && !fastBounds().contains(function.name)) return {};
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  MTL::ComputePipelineState* pipeline = compile(queue->device(), function, column);
  auto* buffer = queue->device()
                     ->newBuffer(kRound * sizeof(Sample), MTL::ResourceStorageModeShared)
                     ->autorelease();
  const std::span samples(static_cast<Sample*>(buffer->contents()), kRound);
  const double preciseBound = &format == &kFloat ? function.floatUlps : function.narrowUlps;
  const double bound = isFastFloat ? 1 : preciseBound;
  // A bfloat's maths function is a float's, whose result is then converted.
  const bool isWidened = &format == &kBfloat && function.name[0] != 'x';

  Measurement measured;
  for (size_t round = 0; round < (format.bits() == 16 && function.arguments == 1 ? 1 : rounds);
       ++round) {
    fillRound(samples, format, function.arguments, round);
    MTL::CommandBuffer* commands = queue->commandBuffer();
    MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
    encoder->setComputePipelineState(pipeline);
    encoder->setBuffer(buffer, 0, 0);
    encoder->dispatchThreads({kRound, 1, 1}, {64, 1, 1});
    encoder->endEncoding();
    commands->commit();
    commands->waitUntilCompleted();

    for (const Sample& sample : samples) {
      const auto value = [&](size_t at) { return format.decode(sample[at]); };
      double exact = function.exact(isWidened ? kFloat : format, value(0), value(1), value(2));
      if (isWidened && bound == kCorrectlyRounded) exact = kFloat.round(exact);
      const auto isOrdinaryAt = [&](uint32_t bits) {
        return isOrdinary(format, format.decode(bits));
      };
      if (column.isFast && !(isOrdinary(format, exact) &&
                             std::all_of(&sample[0], &sample[function.arguments], isOrdinaryAt))) {
        continue;
      }
      double error =
          errorOf(format, value(3), bound == kCorrectlyRounded ? format.round(exact) : exact);
      if (isFastFloat) {
        const double allowed = fastBounds().at(function.name).at(value(0), value(1), exact);
        error = std::isinf(allowed) ? 0 : error * format.ulpOf(exact) / allowed;
      }
      if (error <= measured.worst) continue;
      measured.worst = error;
      if (error <= bound) continue;
      measured.failure = fmt::format("{} in {}{} of {:a}, {:a}, {:a} gave {:a}, not {:a}",
                                     function.name, column.isFast ? "fast " : "", format.name,
                                     value(0), value(1), value(2), value(3), exact);
    }
  }
  return measured;
}

std::string describe(double ulps) { return ulps == 0 ? "exact" : fmt::format("{:.2f}", ulps); }

void printTables(std::span<const Measurement> results) {
  const auto worst = [&](size_t function, size_t column) {
    return results[function * kColumns.size() + column].worst;
  };
  fmt::print("\n| Function | Bound | float | half | bfloat | half, default mode |\n");
  fmt::print("|---|---:|---:|---:|---:|---:|\n");
  for (size_t i = 0; i < kFunctions.size(); ++i) {
    fmt::print("| `{}` | {} | {} | {} | {} | {} |\n", kFunctions[i].name,
               describe(kFunctions[i].floatUlps), describe(worst(i, 0)), describe(worst(i, 1)),
               describe(worst(i, 2)), describe(worst(i, 3)));
  }
  fmt::print("\n| Function | Bound | Share of it |\n|---|---|---:|\n");
  for (size_t i = 0; i < kFunctions.size(); ++i) {
    if (const auto bound = fastBounds().find(kFunctions[i].name); bound != fastBounds().end())
      fmt::print("| `{}` | {} | {:.2f} |\n", bound->first, bound->second.description, worst(i, 4));
  }
}

int run(size_t rounds) {
  MTL::Device* device = MTL::CreateSystemDefaultDevice();
  if (device == nullptr) {
    fmt::print("SKIPPED: this machine lacks the device.\n");
    return kSkipped;
  }
  MTL::CommandQueue* queue = device->newCommandQueue();
  std::vector<Measurement> results(kFunctions.size() * kColumns.size());
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> workers(std::thread::hardware_concurrency());
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      for (size_t i = 0; (i = next++) < results.size();)
        results[i] =
            measure(queue, kFunctions[i / kColumns.size()], kColumns[i % kColumns.size()], rounds);
    });
  }
  workers.clear();

  fmt::print("{}, {} rounds\n", device->name()->utf8String(), rounds);
  printTables(results);
  std::erase_if(results, [](const Measurement& result) { return result.failure.empty(); });
  for (const Measurement& result : results) fmt::print("FAILED: {}\n", result.failure);
  return results.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace ingot::test

int main(int argc, char** argv) { return ingot::test::run(argc > 1 ? std::stoul(argv[1]) : 4); }
