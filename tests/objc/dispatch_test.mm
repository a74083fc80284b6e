#include <numeric>

#include "objc_support.hpp"

namespace {

dispatch_queue_t global() { return dispatch_get_global_queue(QOS_CLASS_DEFAULT, 0); }

TEST(Dispatch, ASerialQueueKeepsTheOrder) {
  dispatch_queue_t queue = dispatch_queue_create("serial", DISPATCH_QUEUE_SERIAL);
  __block std::vector<int> order;
  std::vector<int> expected(200);
  std::iota(expected.begin(), expected.end(), 0);
  dispatch_suspend(queue);
  for (const int i : expected)
    dispatch_async(queue, ^{
      order.push_back(i);
    });
  EXPECT_TRUE(order.empty());
  dispatch_resume(queue);
  dispatch_sync(queue, ^{
    EXPECT_STREQ(dispatch_queue_get_label(nil), "serial");
  });
  EXPECT_EQ(order, expected);
}

TEST(Dispatch, AConcurrentQueueRunsBlockedWorkTogetherAndABarrierAlone) {
  constexpr int kCount = 20;
  dispatch_queue_t queue = dispatch_queue_create(nullptr, DISPATCH_QUEUE_CONCURRENT);
  dispatch_group_t started = dispatch_group_create();
  const auto ended = std::make_shared<std::atomic<int>>(0);
  for (int i = 0; i < kCount; ++i) dispatch_group_enter(started);
  for (int i = 0; i < kCount; ++i) {
    dispatch_async(queue, ^{
      dispatch_group_leave(started);
      *ended += dispatch_group_wait(started, patiently()) == 0;
    });
  }
  dispatch_barrier_async(queue, ^{
    *ended = *ended * 2;
  });
  dispatch_sync(queue, ^{
    EXPECT_EQ(*ended, 2 * kCount);
  });
}

TEST(Dispatch, AGroupNotifiesOnceMoreWorkThanThreadsIsDone) {
  dispatch_group_t group = dispatch_group_create();
  dispatch_semaphore_t notified = dispatch_semaphore_create(0);
  const auto count = std::make_shared<std::atomic<int>>(0);
  for (int i = 0; i < 500; ++i)
    dispatch_group_async(group, global(), ^{
      usleep(100), ++*count;
    });
  dispatch_group_notify(group, global(), ^{
    EXPECT_EQ(*count, 500);
    dispatch_semaphore_signal(notified);
  });
  EXPECT_EQ(dispatch_semaphore_wait(notified, patiently()), 0);
  EXPECT_NE(dispatch_semaphore_wait(notified, DISPATCH_TIME_NOW), 0);
}

TEST(Blocks, AVariableKeepsItsAlignmentOnTheHeap) {
  struct alignas(64) Line {
    int value;
  };
  std::vector<uintptr_t (^)()> kept;
  for (int i = 0; i < 8; ++i) {
    __block Line line{i};
    kept.push_back([^{
      return reinterpret_cast<uintptr_t>(&line);
    } copy]);
    EXPECT_EQ(kept.back()() % alignof(Line), 0U);
    EXPECT_EQ(line.value, i);
  }
}

TEST(Dispatch, ApplyVisitsEachIndexOnceEvenWhenNested) {
  __block std::vector<int> visits(30 * 30);
  __block int firstCalls = 0;
  static dispatch_once_t once;
  dispatch_apply(30, global(), ^(size_t row) {
    dispatch_once(&once, ^{
      ++firstCalls;
    });
    dispatch_apply(30, DISPATCH_APPLY_AUTO, ^(size_t column) {
      visits[30 * row + column] += firstCalls;
    });
  });
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(Dispatch, TheMainQueueRunsInTheRunLoopAndNoEarlierThanAsked) {
  __block uint64_t ranAt = 0;
  const dispatch_time_t due = dispatch_time(DISPATCH_TIME_NOW, 20 * NSEC_PER_MSEC);
  dispatch_after(due, global(), ^{
    dispatch_sync(dispatch_get_main_queue(), ^{
      ranAt = NSThread.isMainThread ? mach_absolute_time() : 1;
    });
  });
  for (int turn = 0; turn < 6000 && ranAt == 0; ++turn)
    [NSRunLoop.currentRunLoop runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.01]];
  EXPECT_GE(ranAt, due);
}

TEST(Dispatch, DataCallsItsDestructorWhenItGoes) {
  dispatch_semaphore_t destroyed = dispatch_semaphore_create(0);
  dispatch_data_t data = dispatch_data_create("abc", 3, dispatch_get_global_queue(0, 0), ^{
    dispatch_semaphore_signal(destroyed);
  });
  EXPECT_EQ(dispatch_data_get_size(data), 3);
  EXPECT_NE(dispatch_semaphore_wait(destroyed, DISPATCH_TIME_NOW), 0);
  data = dispatch_data_create(malloc(5), 5, nil, DISPATCH_DATA_DESTRUCTOR_FREE);
  EXPECT_EQ(dispatch_semaphore_wait(destroyed, patiently()), 0);
}

TEST(DispatchDeathTest, WaitingForItsOwnQueueSaysSo) {
  dispatch_queue_t queue = dispatch_queue_create("mine", DISPATCH_QUEUE_SERIAL);
  const auto nest = [&] {
    dispatch_sync(queue, ^{
      dispatch_sync(queue, ^{
                    });
    });
  };
  EXPECT_DEATH(nest(), "\"mine\" from that queue itself");
}

}  // namespace
