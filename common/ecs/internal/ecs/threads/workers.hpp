#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace tickwire::detail {

class Arena;

/// The threads that help with one registry's work. All registries borrow them from one pool, and
/// one that never has enough work costs nothing. One thread at a time may use it.
class Workers {
 public:
  static constexpr std::size_t most_threads = 1024;

  /// `lane` is below `threads()`. Jobs that run at the same time have different lanes.
  using Job = std::function<void(std::size_t job, std::size_t lane)>;

  /// While one exists, its thread counts as having a core, which no other work then asks for.
  class Busy {
   public:
    Busy();
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy();
  };

  Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// With the caller's. 0 means one for each usable core. Throws above `most_threads`.
  void set_threads(std::size_t threads);
  std::size_t threads() const;

  /// Runs the jobs from 0 to `count`, on this thread and on any others that have a core free. Each
  /// lane takes its jobs in rising order. All run even if some throw, and the exception of the
  /// lowest job is then rethrown.
  void run(std::size_t count, const Job& job);

 private:
  std::size_t threads_ = 0;
  std::unique_ptr<Arena> arena_;
};

}  // namespace tickwire::detail
