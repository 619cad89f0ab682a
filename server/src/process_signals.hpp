#pragma once

#include <functional>
#include <memory>

#include "logging.hpp"

namespace tickwire::detail {

/// While it lives, SIGINT and SIGTERM call `stop`, on a thread of its own. If that has not ended
/// the process after a while, as when a system never returns, a further signal does.
class ProcessSignals {
 public:
  ProcessSignals(Logger log, std::function<void()> stop);
  ProcessSignals(const ProcessSignals&) = delete;
  ProcessSignals& operator=(const ProcessSignals&) = delete;
  ~ProcessSignals();

 private:
  class Watcher;
  std::unique_ptr<Watcher> watcher_;
};

}  // namespace tickwire::detail
