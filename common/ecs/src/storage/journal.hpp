#pragma once

#include <vector>

#include "storage/edges.hpp"
#include "tickwire/detail/changes.hpp"

namespace tickwire::detail {

/// Records where changes happened. Every list has a twin that holds the last report, and the two
/// trade places, so a steady world allocates nothing.
class Journal {
 public:
  bool recording() const { return recording_; }
  void set_recording(bool on) { recording_ = on; }
  void track(Pool& pool, bool on) { pool.marks().track(on, touched_pools_); }

  void note_edge(EdgeLabel& label, EntityId origin, EntityId target);
  Changes take();

 private:
  struct EdgeChanges {
    std::vector<TagChange> tags;
    std::vector<RelationChange> relations;
    std::vector<LinkChange> links;
  };

  bool recording_ = false;
  std::vector<Pool*> touched_pools_;
  std::vector<EdgeLabel*> touched_labels_;
  EdgeChanges edges_;
  std::vector<PoolChanges> reported_pools_;
  EdgeChanges reported_edges_;
};

}  // namespace tickwire::detail
