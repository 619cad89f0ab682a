#include "server/session/snapshot_budget.hpp"

#include <utility>

namespace tickwire::detail {

class SnapshotBudget::Share {
 public:
  Share(SnapshotBudget& budget, std::size_t bytes,
        std::vector<std::shared_ptr<const SharedFrames>> shared)
      : budget_(budget), own_bytes_(bytes), shared_(std::move(shared)) {
    const std::scoped_lock lock(budget_.mutex_);
    for (const auto& frames : shared_) {
      own_bytes_ -= frames->weight;
      if (budget_.claims_[frames.get()]++ == 0) budget_.used_ += frames->weight;
    }
    budget_.used_ += own_bytes_;
  }
  Share(const Share&) = delete;
  Share& operator=(const Share&) = delete;
  ~Share() {
    const std::scoped_lock lock(budget_.mutex_);
    for (const auto& frames : shared_) {
      const auto claims = budget_.claims_.find(frames.get());
      if (--claims->second > 0) continue;
      budget_.claims_.erase(claims);
      budget_.used_ -= frames->weight;
    }
    budget_.used_ -= own_bytes_;
    if (!budget_.is_spent()) budget_.wanted_ = false;
  }

 private:
  SnapshotBudget& budget_;
  std::size_t own_bytes_;
  std::vector<std::shared_ptr<const SharedFrames>> shared_;
};

SnapshotBudget::Claim SnapshotBudget::claim(
    std::size_t bytes, std::vector<std::shared_ptr<const SharedFrames>> shared) {
  return std::make_shared<const Share>(*this, bytes, std::move(shared));
}

}  // namespace tickwire::detail
