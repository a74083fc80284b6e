// The parts of the CUDA back end that need no GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <random>

#include "backends/cuda/memory/mapping.hpp"
#include "backends/cuda/memory/patcher.hpp"
#include "backends/cuda/memory/write_tracker.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {
namespace {

using testing::IsEmpty;

RangeSet runs(std::initializer_list<std::pair<uint64_t, uint64_t>> startsAndEnds) {
  RangeSet set;
  for (const auto& [start, end] : startsAndEnds) set.add(start, end);
  return set;
}

TEST(RangeSet, AgreesWithAnArrayOfFlags) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    RangeSet set;
    std::vector<bool> expected(80);
    for (int step = 0; step < 8; ++step) {
      const uint64_t start = random() % 70;
      const uint64_t size = random() % 10;
      set.add(start, start + size);
      std::fill_n(expected.begin() + start, size, true);
    }
    std::vector<bool> found(expected.size());
    for (const auto& [start, end] : set) {
      ASSERT_TRUE(start < end && (start == 0 || !expected[start - 1]) && !expected[end]);
      std::fill(found.begin() + start, found.begin() + end, true);
    }
    ASSERT_EQ(found, expected);
    ASSERT_EQ(set.bytes(), static_cast<uint64_t>(std::ranges::count(expected, true)));
  }
}

// Each granule differs in all its bytes or in none, so every way to apply it gives one result.
TEST(Patcher, StoresWhatDiffersAndNothingElse) {
  constexpr std::byte kOfTheProgram{7};
  std::mt19937 random(2);
  Patcher patcher;
  for (const uint32_t granule : {1, 2, 4}) {
    for (const size_t size : {1, 63, 65, 4099, 1'100'001}) {
      const std::vector<std::byte> before(size + 1);
      std::vector<std::byte> after(size + 1, std::byte{1});
      std::vector<std::byte> host(size + 1, kOfTheProgram);
      std::vector<std::byte> expected = host;
      for (size_t at = 0; at < size;) {
        const size_t end = std::min(size, at + granule * (1 + random() % 300));
        const auto value = static_cast<std::byte>(random() % 2 * 9);
        std::fill(&after[at], &after[end], value);
        if (value != std::byte{}) std::fill(&expected[at], &expected[end], value);
        at = end;
      }
      patcher.apply({{{std::span(host).first(size), before.data(), after.data()}}}, granule);
      ASSERT_TRUE(host == expected) << size << " bytes in granules of " << granule;
    }
  }
}

class WriteTrackerTest : public testing::Test {
 protected:
  static constexpr size_t kPages = 2048;

  void SetUp() override {
    if (!tracker.available()) GTEST_SKIP() << "this kernel has no asynchronous write protection";
  }
  void TearDown() override { munmap(memory.data(), memory.size()); }

  WriteTracker& tracker = WriteTracker::instance();
  const uint64_t page = pageSize();
  const std::span<std::byte> memory{
      static_cast<std::byte*>(
          mmap(nullptr, kPages* page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      kPages * page};
};

TEST_F(WriteTrackerTest, ReportsEachWrittenPageOnce) {
  memory[0] = std::byte{1};
  tracker.watch(memory);
  EXPECT_EQ(tracker.takeWritten(memory), RangeSet());
  for (const uint64_t offset : {uint64_t{9}, 3 * page - 1, 3 * page, 900 * page}) {
    memory[offset] = std::byte{2};
  }
  EXPECT_EQ(tracker.takeWritten(memory),
            runs({{0, page}, {2 * page, 4 * page}, {900 * page, 901 * page}}));
  EXPECT_EQ(memory[7 * page], std::byte{0});
  EXPECT_EQ(tracker.takeWritten(memory), RangeSet());
  tracker.forget(memory);
}

TEST_F(WriteTrackerTest, ReportsManyScatteredPages) {
  tracker.watch(memory);
  RangeSet expected;
  for (uint64_t offset = page; offset < memory.size(); offset += 2 * page) {
    memory[offset] = std::byte{1};
    expected.add(offset, offset + page);
  }
  EXPECT_EQ(tracker.takeWritten(memory), expected);
  tracker.forget(memory);
}

TEST_F(WriteTrackerTest, ReportsMarkedPagesOnceAndThenProtectsThemAgain) {
  tracker.watch(memory);
  tracker.markWritten(memory, memory.subspan(4 * page, 2 * page + 1));
  EXPECT_EQ(tracker.takeWritten(memory), RangeSet(4 * page, 7 * page));
  memory[5 * page] = std::byte{1};
  EXPECT_EQ(tracker.takeWritten(memory), RangeSet(5 * page, 6 * page));
  tracker.forget(memory);
}

TEST_F(WriteTrackerTest, SeesWhatASystemCallWrites) {
  tracker.watch(memory);
  ASSERT_EQ(getentropy(&memory[5 * page], 16), 0);
  EXPECT_EQ(tracker.takeWritten(memory), RangeSet(5 * page, 6 * page));
  tracker.forget(memory);
}

TEST_F(WriteTrackerTest, SeesWholePageTablesBeingDiscarded) {
  madvise(memory.data(), memory.size(), MADV_HUGEPAGE);
  std::ranges::fill(memory, std::byte{1});
  tracker.watch(memory);
  ASSERT_EQ(madvise(memory.data(), memory.size(), MADV_DONTNEED), 0);
  EXPECT_EQ(tracker.takeWritten(memory), RangeSet(0, memory.size()));
  tracker.forget(memory);
}

TEST_F(WriteTrackerTest, KeepsNeighboursApartAndStopsAtTheirEnds) {
  const auto first = memory.first(page + 10);
  const auto second = memory.subspan(2 * page, page);
  tracker.watch(first);
  tracker.watch(second);
  first.back() = second.front() = std::byte{1};
  EXPECT_EQ(tracker.takeWritten(first), RangeSet(page, page + 10));
  tracker.forget(first);
  EXPECT_EQ(tracker.takeWritten(second), RangeSet(0, page));
  EXPECT_EQ(tracker.takeWritten(second), RangeSet());
  tracker.forget(second);
}

TEST_F(WriteTrackerTest, CannotTellOfRangesThatOverlap) {
  const auto inner = memory.subspan(4 * page, 2 * page);
  tracker.watch(memory);
  tracker.watch(inner);
  EXPECT_EQ(tracker.takeWritten(inner), std::nullopt);
  tracker.forget(inner);
  EXPECT_EQ(tracker.takeWritten(memory), std::nullopt);
  tracker.forget(memory);

  tracker.watch(inner);
  EXPECT_EQ(tracker.takeWritten(inner), RangeSet());
  tracker.forget(inner);
}

TEST(Mapping, TellsReadOnlyAndSharedPages) {
  const uint64_t page = pageSize();
  auto* pages = static_cast<std::byte*>(
      mmap(nullptr, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_NE(mmap(pages + page, page, PROT_READ, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0),
            MAP_FAILED);
  using testing::FieldsAre, testing::SizeIs;
  EXPECT_THAT(mappingOf({pages, page}), FieldsAre(true, true, true, false, IsEmpty()));
  EXPECT_THAT(mappingOf({pages, 3 * page}), FieldsAre(true, false, true, true, SizeIs(1)));
  EXPECT_THAT(mappingOf({pages + page, page}), FieldsAre(true, false, false, true, SizeIs(1)));
  EXPECT_THAT(mappingOf({pages + 2 * page, page}), FieldsAre(true, true, true, false, IsEmpty()));
  munmap(pages, 3 * page);
}

using Ranges = std::map<uint64_t, uint64_t>;  // Sizes by address.

// Hands out addresses side by side, up to a total.
class CountedSlabs final : public SlabSource {
 public:
  CountedSlabs(Ranges& held, uint64_t capacity) : held_(held), left_(capacity) {}

  Result<uint64_t> acquire(uint64_t size) override {
    if (size > left_) return fail(ErrorKind::OutOfMemory, "full");
    left_ -= size;
    held_[next_] = size;
    return std::exchange(next_, next_ + size);
  }

  void release(uint64_t address, uint64_t size) override {
    EXPECT_EQ(held_.at(address), size);
    held_.erase(address);
    left_ += size;
  }

 private:
  Ranges& held_;
  uint64_t left_;
  uint64_t next_ = 4096;
};

const Pool::Options kOptions{.alignment = 16, .slabBytes = 1024, .idleBytes = 2048};

TEST(Pool, BlocksAreAlignedDisjointAndWithinOneSlab) {
  Ranges slabs;
  {
    Pool pool(std::make_unique<CountedSlabs>(slabs, 1 << 30), kOptions);
    std::mt19937 random(1);
    std::vector<PoolBlock> blocks(64);
    Ranges live;
    for (int step = 0; step < 5000; ++step) {
      PoolBlock& block = blocks[random() % blocks.size()];
      live.erase(block.address());
      block = {};
      const uint64_t size = 1 + random() % (step % 16 == 0 ? 3000 : 200);
      block = pool.allocate(size).value();

      const uint64_t start = block.address();
      const auto [slab, slabSize] = *std::prev(slabs.upper_bound(start));
      const auto [at, isNew] = live.emplace(start, size);
      ASSERT_TRUE(isNew && start % 16 == 0 && start + size <= slab + slabSize);
      ASSERT_TRUE(at == live.begin() || std::prev(at)->first + std::prev(at)->second <= start);
      ASSERT_TRUE(std::next(at) == live.end() || start + size <= std::next(at)->first);
    }
    blocks.clear();
    uint64_t idle = 0;
    for (const auto& [address, size] : slabs) idle += size;
    EXPECT_LE(idle, kOptions.idleBytes);
  }
  EXPECT_THAT(slabs, IsEmpty());
}

TEST(Pool, LeavesItsSurplusToItsOwnerIfAsked) {
  Ranges slabs;
  int surpluses = 0;
  Pool::Options options = kOptions;
  options.onSurplus = [&](Pool&) { ++surpluses; };
  Pool pool(std::make_unique<CountedSlabs>(slabs, 1 << 30), options);
  ASSERT_TRUE(pool.allocate(8192));
  EXPECT_EQ(surpluses, 1);
  const auto small = pool.allocate(16);
  EXPECT_EQ(slabs.size(), 2U);
  pool.trim();
  EXPECT_THAT(slabs, testing::ElementsAre(testing::Pair(small->address(), 1024)));
}

TEST(Pool, GivesBackIdleSlabsBeforeItFails) {
  Ranges slabs;
  Pool pool(std::make_unique<CountedSlabs>(slabs, 4096), kOptions);
  ASSERT_TRUE(pool.allocate(2048));
  EXPECT_EQ(slabs.size(), 1U);
  const auto large = pool.allocate(4000);
  ASSERT_TRUE(large);
  EXPECT_EQ(pool.allocate(16).error().kind, ErrorKind::OutOfMemory);
}

}  // namespace
}  // namespace ingot::cuda
