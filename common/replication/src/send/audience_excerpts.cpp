#include "replication/send/audience_excerpts.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

// Makes all but the first of the `teams` that see a channel leave out what that first one sees.
template <class Rule>
void avoid_overlap(const GroupKey& key, std::span<Rule> teams) {
  const Rule* first = nullptr;
  for (const Member member : key.audience) {
    if (member > teams.back().member) break;
    Rule& team = *std::ranges::lower_bound(teams, member, {}, &Rule::member);
    if (team.member != member) continue;
    if (first == nullptr) {
      first = &team;
      continue;
    }
    const auto place = std::ranges::lower_bound(team.except, first->member);
    if (place == team.except.end() || *place != first->member) {
      team.except.insert(place, first->member);
    }
  }
}

}  // namespace

bool Grants::Rule::admits(const GroupKey& key) const {
  return !key.is_public() && (member == everyone || key.has(member)) &&
         std::ranges::none_of(except, [&](Member other) { return key.has(other); });
}

AudienceExcerpts::AudienceExcerpts(Replicator& replicator)
    : replicator_(replicator), channels_(replicator.schema(), replicator.departures()) {}

void AudienceExcerpts::begin_tick() {
  for (const Member member : std::exchange(idle_, {})) {
    if (const auto found = by_excerpt_.find(member); found != by_excerpt_.end()) {
      retire(*found->second);
    }
  }
  channels_.begin_tick();
  overlaps_.clear();
  remembered_.clear();
  for (Channel* original : replicator_.channels().active()) {
    if (!original->is_new) continue;
    std::size_t teams = 0;
    for (const Member member : original->key.audience) {
      if (!is_team(member)) continue;
      entry_for({member, {}});
      ++teams;
    }
    if (teams > 1) overlaps_.add(original->key, original);
  }
}

// A team's excerpt does not wait for a reader. Its slots would tell who had been the first.
void AudienceExcerpts::retire(Entry& entry) {
  const Member member = entry.rule.member;
  const bool is_team_excerpt = is_team(member) && entry.rule.except.empty();
  if (entry.readers > 0 || (is_team_excerpt && !entry.excerpt.empty())) return;
  for (Channel* channel : channels_.of_member(entry.excerpt.member())) {
    channel->abandoned = true;
    channels_.activate(*channel);
  }
  by_excerpt_.erase(entry.excerpt.member());
  std::list<Entry>& siblings = by_rule_member_.at(member);
  siblings.erase(std::ranges::find(siblings, &entry, [](Entry& other) { return &other; }));
  if (siblings.empty()) by_rule_member_.erase(member);
}

AudienceExcerpts::Entry& AudienceExcerpts::entry_for(const Rule& rule) {
  std::list<Entry>& siblings = by_rule_member_[rule.member];
  const auto found = std::ranges::find(siblings, rule, &Entry::rule);
  if (found != siblings.end()) return *found;
  Entry& entry =
      siblings.emplace_back(Entry{rule, Excerpt(channels_, ++last_member_, Excerpt::Layout::own)});
  by_excerpt_[last_member_] = &entry;
  const Channels& originals = replicator_.channels();
  const auto note = [&](const Channel* original) {
    if (original != nullptr && rule.admits(original->key)) entry.excerpt.note_all(original->group);
  };
  if (rule.member == everyone) {
    for (const auto& original : originals.all()) note(original.get());
  } else {
    for (const Channel* original : originals.of_member(rule.member)) note(original);
  }
  noted_.push_back(&entry);
  return entry;
}

void AudienceExcerpts::grant_player(Grants& grants, PlayerId player, std::span<const Team> teams) {
  const bool same_teams = !grants.rules_.empty() && std::ranges::equal(grants.teams_, teams);
  if (same_teams && (teams.size() < 2 || overlaps_.empty())) return;
  std::vector<Rule> rules = grants.rules_;
  if (!same_teams) {
    grants.teams_.assign(teams.begin(), teams.end());
    rules.clear();
    Rule own{member_of(player), {}};
    for (const Team team : teams) rules.push_back({own.except.emplace_back(member_of(team)), {}});
    rules.push_back(std::move(own));
  }
  const std::span<Rule> of_teams = std::span(rules).first(teams.size());
  std::vector<Member> later_teams;
  for (std::size_t i = 1; i < teams.size(); ++i) later_teams.push_back(of_teams[i].member);
  std::vector<Channel*> originals;
  (same_teams ? overlaps_ : replicator_.channels().by_interest())
      .find(later_teams, nullptr, originals);
  for (const Channel* original : originals) avoid_overlap(original->key, of_teams);
  regrant(grants, std::move(rules));
}

void AudienceExcerpts::grant_spectator(Grants& grants) { regrant(grants, {{everyone, {}}}); }

void AudienceExcerpts::revoke(Grants& grants) { regrant(grants, {}); }

void AudienceExcerpts::regrant(Grants& grants, std::vector<Rule> rules) {
  if (rules == grants.rules_) return;
  grants.rules_ = std::move(rules);
  const auto before = std::exchange(grants.excerpts_, {});
  for (const Rule& rule : grants.rules_) {
    Entry& entry = entry_for(rule);
    ++entry.readers;
    grants.excerpts_.push_back(entry.excerpt.member());
  }
  auto kept = grants.excerpts_;
  std::ranges::sort(kept);
  for (const Member member : before) {
    if (--by_excerpt_.at(member)->readers == 0) idle_.push_back(member);
    if (kept.empty() || std::ranges::binary_search(kept, member)) continue;
    if (!remembered_.insert(member).second) continue;
    for (const Channel* channel : channels_.of_member(member)) {
      replicator_.departures().remember_all(*channel);
    }
  }
}

const std::vector<AudienceExcerpts::Entry*>& AudienceExcerpts::entries_of(const GroupKey& key) {
  found_.clear();
  const auto look_under = [&](Member member) {
    const auto siblings = by_rule_member_.find(member);
    if (siblings == by_rule_member_.end()) return;
    for (Entry& entry : siblings->second) {
      if (entry.rule.admits(key)) found_.push_back(&entry);
    }
  };
  if (key.is_public()) return found_;
  look_under(everyone);
  for (const Member member : key.audience) look_under(member);
  return found_;
}

void AudienceExcerpts::note_changes(const Channel& original) {
  if (!original.has_turnover && original.changed.empty()) return;
  const Layer layer = original.key.layer;
  const std::span<const EntityId> ids = original.group.ids();
  for (Entry* entry : entries_of(original.key)) {
    Excerpt& excerpt = entry->excerpt;
    for (const Occupant& gone : original.destroyed) excerpt.destroy(gone.id, layer, &original.key);
    for (const Occupant& gone : original.departed) excerpt.note(gone.id, layer);
    for (const Slot slot : original.entered) excerpt.note(ids[slot], layer);
    for (const PartChange& change : original.changed) excerpt.note(ids[change.slot], layer);
    noted_.push_back(entry);
  }
}

void AudienceExcerpts::mark_rows(const Channel& original) {
  if (original.changed_ids.empty()) return;
  for (Entry* entry : entries_of(original.key)) {
    std::size_t first = 0;
    for (const auto& [table, end] : original.changed_rows) {
      entry->excerpt.mark(std::span(original.changed_ids).subspan(first, end - first),
                          original.key.layer, original.group.tables()[table].part());
      first = end;
    }
  }
}

void AudienceExcerpts::fill_new() {
  std::ranges::sort(noted_, {}, [](const Entry* entry) { return entry->excerpt.member(); });
  noted_.erase(std::unique(noted_.begin(), noted_.end()), noted_.end());
  for (Entry* entry : noted_) {
    const auto locate = [&](EntityId id, Layer layer) -> std::optional<Excerpt::Original> {
      const auto [channel, slot] = replicator_.locate(id, layer);
      if (channel == nullptr || !entry->rule.admits(channel->key)) return std::nullopt;
      return {
          {{&channel->group, slot}, entry->rule.member == everyone ? Cell() : channel->key.cell}};
    };
    entry->excerpt.settle(locate, replicator_.resting());
    if (entry->readers == 0 && entry->excerpt.empty()) idle_.push_back(entry->excerpt.member());
  }
  noted_.clear();
}

void AudienceExcerpts::update(Formats formats) {
  const std::vector<Channel*>& originals = replicator_.channels().active();
  for (const Channel* original : originals) note_changes(*original);
  fill_new();
  for (const Channel* original : originals) mark_rows(*original);
  replicator_.encode_excerpts(channels_.active(), rows_, [&](const Channel& channel) {
    return by_excerpt_.at(channel.key.audience.front())->readers > 0 ? formats : Formats();
  });
}

}  // namespace tickwire::detail
