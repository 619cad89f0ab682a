// What readers get of the entities that are not for everyone.
//
// A room's channels have one audience each, so an entity changes channel whenever anybody starts or
// stops seeing it. No player is sent those. It gets an excerpt for each of its teams, which has all
// that the team sees, and one for itself. Spectators share an excerpt of everything.
//
// A reader must have each entity once. So its own excerpt leaves out what its teams see, and if two
// of its teams see one entity, it gets an excerpt of the second team that leaves out the first's.
#pragma once

#include <list>
#include <span>
#include <vector>

#include "replication/send/excerpt.hpp"
#include "replication/send/replicator.hpp"

namespace tickwire::detail {

/// The excerpts that one reader gets.
class Grants {
 public:
  /// Their members, for Subscription::update.
  std::span<const Member> excerpts() const { return {excerpts_.data(), excerpts_.size()}; }

 private:
  friend class AudienceExcerpts;

  /// Which entities an excerpt has.
  struct Rule {
    /// Those with this member in their audience; for `everyone`, all of them.
    Member member;
    /// But for those that have one of these. In order.
    std::vector<Member> except;

    bool admits(const GroupKey& key) const;
    friend bool operator==(const Rule&, const Rule&) = default;
  };

  std::vector<Team> teams_;
  // For each team and then the player, or the one for a spectator.
  std::vector<Rule> rules_;
  boost::container::small_vector<Member, 2> excerpts_;
};

/// After each update of the replicator: `begin_tick`, all the grants, and `update`.
class AudienceExcerpts {
 public:
  explicit AudienceExcerpts(Replicator& replicator);

  const Channels& channels() const { return channels_; }

  void begin_tick();
  /// `teams` are in order.
  void grant_player(Grants& grants, PlayerId player, std::span<const Team> teams);
  void grant_spectator(Grants& grants);
  void revoke(Grants& grants);
  /// Catches up with the replicator, and leaves deltas in these formats.
  void update(Formats formats);
  /// In place of `update`, for what is granted between two ticks. It is then good for a snapshot.
  void fill_new();

 private:
  using Rule = Grants::Rule;
  struct Entry {
    Rule rule;
    Excerpt excerpt;
    std::size_t readers = 0;
  };

  Entry& entry_for(const Rule& rule);
  void regrant(Grants& grants, std::vector<Rule> rules);
  void retire(Entry& entry);
  const std::vector<Entry*>& entries_of(const GroupKey& key);
  void note_changes(const Channel& original);
  void mark_rows(const Channel& original);

  Replicator& replicator_;
  Channels channels_;
  OriginalRows rows_;
  Member last_member_ = 0;
  boost::unordered_flat_map<Member, Entry*> by_excerpt_;
  boost::unordered_flat_map<Member, std::list<Entry>> by_rule_member_;

  // Of this tick: the room's new channels that have several teams, the excerpts with something to
  // settle, and those that may no longer be needed.
  InterestIndex<Channel*> overlaps_;
  std::vector<Entry*> noted_;
  std::vector<Member> idle_;
  // Those whose entities are among this tick's departures, because a reader has left them.
  boost::unordered_flat_set<Member> remembered_;
  std::vector<Entry*> found_;
};

}  // namespace tickwire::detail
