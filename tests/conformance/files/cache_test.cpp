#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "scratch.hpp"

namespace ingot::test {
namespace {

using testing::IsEmpty;
using testing::Not;

class DiskCache : public WithFiles {
 protected:
  DiskCache() {
    if (role() == nullptr) useCache();
  }

  // A pipeline that still lived would lend the next one its code.
  static void work(uint32_t offset = 7) {
    const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    checkLibrary(libraryFrom(kLibraryVersion1), offset);
  }
};

TEST_F(DiskCache, TheSecondUseCompilesNothing) {
  work();
  const auto files = cacheFiles();
  EXPECT_THAT(files, Not(IsEmpty()));
  work();
  EXPECT_EQ(cacheFiles(), files);
}

TEST_F(DiskCache, WhateverChangesTheCodeMisses) {
  work(1);
  work(2);
  checkMixPairs(pipelineFrom(describeMixPairs(libraryFrom(kLibraryVersion1), 2)), 2, 102, 32);

  set("INGOT_INCLUDE_PATH", folder);
  for (const int value : {3, 4}) {
    write("value.h", "#define VALUE " + std::to_string(value));
    std::vector<int> out(1);
    ASSERT_TRUE(run("#include \"value.h\"\nkernel void k(device int* out) { *out = VALUE; }", "k",
                    threads(1, 1), out, MTL::MathModeFast));
    EXPECT_THAT(out, ElementsAre(value));
  }
}

TEST_F(DiskCache, DamagedEntriesAreRebuilt) {
  work();
  std::map<fs::path, std::string> whole;
  for (const auto& [path, inode] : cacheFiles()) whole[path] = contentsOf(path);
  const std::vector<std::function<std::string(std::string)>> damages{
      [](const std::string& bytes) { return bytes.substr(0, bytes.size() / 2); },
      [](std::string bytes) { return bytes.back() ^= 1, bytes; },
      [&](const std::string& bytes) {
        return bytes == whole.begin()->second ? whole.rbegin()->second : whole.begin()->second;
      }};
  for (const auto& damage : damages) {
    for (const auto& [path, bytes] : whole) write(path, damage(bytes));
    // The thread that compiled the last pipeline may hold its code a little longer, and lend it.
    const auto isWhole = [](const auto& entry) { return contentsOf(entry.first) == entry.second; };
    for (int tries = 0; tries < 500 && !std::ranges::all_of(whole, isWhole); ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      work();
    }
    for (const auto& entry : whole) EXPECT_TRUE(isWhole(entry)) << entry.first;
  }
}

TEST_F(DiskCache, ItStaysWithinItsSize) {
  set("INGOT_CACHE_SIZE", "1");
  const std::string filler(1 << 16, 'x');
  for (const char digit : std::string_view("0123456789abcdef"))
    write("cache/" + std::string(1, digit) + "/" + std::string(32, digit) + ".kernel", filler);
  const fs::path foreign = write("cache/notes.txt", "");
  work();
  uintmax_t total = 0;
  for (const auto& [path, inode] : cacheFiles()) total += fs::file_size(path);
  EXPECT_LT(total, 1 << 20);
  EXPECT_TRUE(fs::exists(foreign));
}

TEST_F(DiskCache, SettingsPlaceItAndTurnItOff) {
  set("INGOT_CACHE_SIZE", "0");
  work();
  EXPECT_FALSE(fs::exists(folder / "cache"));

  set("HOME", folder / "home");
  set("XDG_CACHE_HOME", "");
  set("INGOT_CACHE_DIR", "");
  set("INGOT_CACHE_SIZE", "");
  work();
  EXPECT_THAT(cacheFiles("home/.cache/ingot"), Not(IsEmpty()));

  set("INGOT_CACHE_DIR", write("a file", ""));
  work();

  set("INGOT_CACHE_SIZE", "lots");
  EXPECT_EQ(pipelineFrom(describeMixPairs(libraryFrom(kLibraryVersion1), 1), 0, &error), nullptr);
  EXPECT_THAT(text(error), HasSubstr("INGOT_CACHE_SIZE is \"lots\""));
}

// A process that writes past its limit on file sizes is killed by SIGXFSZ, within the write.
TEST_F(DiskCache, TwentyProcessesShareItAndSomeAreKilledWhileWriting) {
  SKIP_UNDER_CHECK("its log would be the first file to pass the limit on size.");
  constexpr uint32_t kProcesses = 20;
  const auto isDoomed = [](uint32_t number) { return number < kProcesses && number % 4 == 0; };
  if (role() != nullptr) {
    const uint32_t number = std::stoul(role());
    if (number == kProcesses) {
      for (uint32_t offset = 0; offset < kProcesses; offset += 4) work(100 + offset);
    }
    if (isDoomed(number)) {
      fs::remove(folder);
      const rlimit noCore{0, 0};
      const rlimit small{20 + 4 * rlim_t{number}, RLIM_INFINITY};
      setrlimit(RLIMIT_CORE, &noCore);
      setrlimit(RLIMIT_FSIZE, &small);
      std::signal(SIGXFSZ, SIG_DFL);
    }
    work(isDoomed(number) ? 100 + number : number % 2);
    return;
  }

  set("INGOT_DEVICE", "cpu");  // A GPU's driver writes files of its own.
  std::vector<pid_t> children(kProcesses);
  for (uint32_t i = 0; i < kProcesses; ++i) children[i] = spawnInRole(std::to_string(i));
  for (uint32_t i = 0; i < kProcesses; ++i) {
    const int status = statusOf(children[i]);
    EXPECT_TRUE(isDoomed(i) ? WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ : status == 0)
        << "process " << i << " ended with " << status;
  }
  const auto survivors = cacheFiles();
  const auto isPartial = [](const auto& file) { return file.first.extension() == ".tmp"; };
  EXPECT_EQ(std::ranges::count_if(survivors, isPartial), kProcesses / 4);

  // One more does the work that was cut short, and has to replace nothing.
  EXPECT_EQ(statusOf(spawnInRole(std::to_string(kProcesses))), 0);
  EXPECT_THAT(cacheFiles(), testing::IsSupersetOf(survivors));
}

}  // namespace
}  // namespace ingot::test
