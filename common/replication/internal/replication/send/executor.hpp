#pragma once

#include <functional>

namespace tickwire::detail {

/// Runs a job, now or on another thread.
using Executor = std::function<void(std::function<void()> job)>;

}  // namespace tickwire::detail
