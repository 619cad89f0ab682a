#include "ecs/threads/cores.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace tickwire::detail {
namespace {

// Version 2 of control groups has one file, and says "max" for no limit. Version 1 has two, and
// says -1.
std::optional<double> quota_of_group(const std::filesystem::path& folder) {
  double time = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> time >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> time;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? std::optional(time / period) : std::nullopt;
}

std::size_t allowed_cores() {
#ifdef __linux__
  if (cpu_set_t set; sched_getaffinity(0, sizeof set, &set) == 0) return CPU_COUNT(&set);
#endif
  return std::thread::hardware_concurrency();
}

}  // namespace

std::optional<double> cpu_quota(const std::filesystem::path& root) {
  std::optional<double> least;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const bool is_version_1 = ("," + controllers + ",").find(",cpu,") != std::string::npos;
    if (!is_version_1 && !controllers.empty()) continue;
    const auto mount = root / (is_version_1 ? "sys/fs/cgroup/cpu" : "sys/fs/cgroup");
    // Every group above it limits it too. A container may see its own group as the top one.
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      const std::optional<double> quota = quota_of_group(mount / group);
      if (quota) least = std::min(*quota, least.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return least;
}

std::size_t usable_cores() {
  static const std::size_t count = [] {
    const auto cores = static_cast<double>(allowed_cores());
    return static_cast<std::size_t>(std::max(std::min(cores, cpu_quota("/").value_or(cores)), 1.0));
  }();
  return count;
}

}  // namespace tickwire::detail
