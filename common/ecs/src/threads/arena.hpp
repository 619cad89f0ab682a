#pragma once

#include <cstddef>
#include <memory>

namespace tickwire::detail {

/// All that Tickwire uses of oneTBB.
class Arena {
 public:
  /// Something to do on several threads at once.
  class Work {
   public:
    virtual void run_lane(std::size_t lane) noexcept = 0;

   protected:
    ~Work() = default;
  };

  /// Null in a build without oneTBB.
  static std::unique_ptr<Arena> make(std::size_t threads);
  virtual ~Arena() = default;

  /// Runs each lane once, and returns when all are done. The caller takes those that no other
  /// thread has begun.
  virtual void run(std::size_t lanes, Work& work) = 0;
};

}  // namespace tickwire::detail
