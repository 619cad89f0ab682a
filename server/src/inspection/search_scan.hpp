#pragma once

#include <deque>
#include <set>
#include <utility>

#include "inspection/scan.hpp"
#include "replication/state/entity_names.hpp"

namespace tickwire::detail {

/// Finds events, joins and rejected commands. It counts and marks them all, and keeps one page.
class SearchScan final : public Scan {
 public:
  SearchScan(v1::Inquiry::Search search, Playback& playback);

  void take_tick(const Playback& playback) override;
  void finish(v1::Finding& finding) override;

 private:
  bool wants(v1::Moment::Kind kind) const { return !search_.has_kind() || search_.kind() == kind; }
  void take_input(const Playback& playback, v1::Input input);
  void take_event(const Playback& playback, const ChangeLog::Event& event);
  /// Counts a match. Returns its place on the page, or null if the page is complete.
  v1::Moment* add(std::uint64_t tick, v1::Moment::Kind kind);
  void add_name(v1::Moment& moment, EntityId id) const;

  v1::Inquiry::Search search_;
  EntityId entity_;
  Stretches stretches_;
  EntityNames names_;
  v1::Matches matches_;
  std::set<std::pair<std::size_t, v1::Moment::Kind>> marked_;
  std::deque<v1::Moment> page_;
  std::size_t past_middle_ = 0;
};

}  // namespace tickwire::detail
