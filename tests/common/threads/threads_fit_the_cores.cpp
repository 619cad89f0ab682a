#include <gmock/gmock.h>

#include <latch>
#include <set>
#include <thread>

#include "ecs/threads/cores.hpp"
#include "ecs/threads/workers.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

std::optional<double> quota_with(const std::string& groups,
                                 const std::map<std::string, std::string>& files) {
  const ScratchFolder root;
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    root.write(name, text);
  };
  write("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) write("sys/fs/cgroup/" + name, text);
  return detail::cpu_quota(root.path());
}

TEST(CpuQuota, IsTheLowestOfTheGroupAndThoseAboveIt) {
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "150000 100000\n"}}), 1.5);
  EXPECT_EQ(quota_with("0::/pods/one:two\n", {{"pods/one:two/cpu.max", "400000 100000\n"},
                                              {"pods/cpu.max", "100000 50000\n"},
                                              {"cpu.max", "max 100000\n"}}),
            2);
}

TEST(CpuQuota, IsReadFromVersion1WhereAContainerSeesOnlyItsOwnGroup) {
  EXPECT_EQ(
      quota_with("5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a\n0::/docker/a\n",
                 {{"cpu/cpu.cfs_quota_us", "300000\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}),
      3);
}

TEST(CpuQuota, IsNoneWithoutALimit) {
  EXPECT_EQ(quota_with("", {}), std::nullopt);
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "max 100000\n"}}), std::nullopt);
  EXPECT_EQ(quota_with("4:cpu:/\n",
                       {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}),
            std::nullopt);
}

TEST(Workers, UseAsManyThreadsAsTheyAreGiven) {
  detail::Workers workers;
  workers.set_threads(8);
  std::latch all_there(8);
  std::vector<std::thread::id> threads(8);
  workers.run(8, [&](std::size_t, std::size_t lane) {
    threads[lane] = std::this_thread::get_id();
    all_there.arrive_and_wait();
  });
  EXPECT_EQ(std::set(threads.begin(), threads.end()).size(), 8U);
}

TEST(Workers, LeaveTheCoresToRoomsThatAreTicking) {
  std::latch ticking(1);
  std::latch done(1);
  const std::jthread other_room([&] {
    const detail::Workers::Busy busy;
    ticking.count_down();
    done.wait();
  });
  ticking.wait();
  detail::Workers workers;
  workers.set_threads(2);
  std::atomic<int> elsewhere = 0;
  workers.run(200'000, [&, self = std::this_thread::get_id()](std::size_t, std::size_t) {
    if (std::this_thread::get_id() != self) ++elsewhere;
  });
  done.count_down();
  EXPECT_EQ(elsewhere, 0);
}

TEST(Workers, RunEveryJobAndRethrowTheLowest) {
  detail::Workers workers;
  workers.set_threads(4);
  std::atomic<int> ran = 0;
  const auto run = [&] {
    workers.run(5000, [&](std::size_t job, std::size_t) {
      ++ran;
      if (job % 100 == 42) throw std::runtime_error(std::to_string(job));
    });
  };
  EXPECT_THAT(run, testing::ThrowsMessage<std::runtime_error>("42"));
  EXPECT_EQ(ran, 5000);
}

}  // namespace
}  // namespace tickwire::test
