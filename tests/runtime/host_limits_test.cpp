// The files are laid out as Linux's cgroup-v2.rst, cgroups(7) and proc_pid_mountinfo(5) describe.
#include "support/host_limits.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <map>

namespace ingot {
namespace {

using testing::FieldsAre;

ControlGroupLimits limitsOf(const std::map<std::string, std::string>& files) {
  std::string folder = testing::TempDir() + "cgroupsXXXXXX";
  const std::filesystem::path root = mkdtemp(folder.data());
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  }
  const ControlGroupLimits limits = readControlGroupLimits(root);
  std::filesystem::remove_all(root);
  return limits;
}

constexpr const char* kVersion2 = "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";

TEST(ControlGroups, TheTightestAncestorCounts) {
  EXPECT_THAT(limitsOf({{"proc/self/cgroup", "0::/jobs/7\n"},
                        {"proc/self/mountinfo", kVersion2},
                        {"sys/fs/cgroup/jobs/cpu.max", "250000 100000\n"},
                        {"sys/fs/cgroup/jobs/memory.max", "8000\n"},
                        {"sys/fs/cgroup/jobs/7/cpu.max", "max 100000\n"},
                        {"sys/fs/cgroup/jobs/7/memory.max", "4000\n"},
                        {"sys/fs/cgroup/jobs/8/memory.max", "1000\n"}}),
              FieldsAre(3U, 4000U));
}

TEST(ControlGroups, AContainerSeesItsOwnGroupAsTheRoot) {
  EXPECT_THAT(limitsOf({{"proc/self/cgroup", "0::/\n"},
                        {"proc/self/mountinfo", kVersion2},
                        {"sys/fs/cgroup/cpu.max", "50000 100000\n"},
                        {"sys/fs/cgroup/memory.max", "max\n"}}),
              FieldsAre(1U, std::nullopt));
}

TEST(ControlGroups, Version1HasAMountForEachController) {
  EXPECT_THAT(
      limitsOf({{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n"},
                {"proc/self/mountinfo",
                 "31 24 0:27 /docker/a /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
                 "32 24 0:28 /docker/a /cg/memory ro master:9 - cgroup cgroup rw,memory\n"},
                {"cg/cpu/cpu.cfs_quota_us", "200000\n"},
                {"cg/cpu/cpu.cfs_period_us", "100000\n"},
                {"cg/memory/memory.limit_in_bytes", "6000\n"}}),
      FieldsAre(2U, 6000U));
}

TEST(ControlGroups, ThereMayBeNone) {
  EXPECT_THAT(limitsOf({}), FieldsAre(std::nullopt, std::nullopt));
}

}  // namespace
}  // namespace ingot
