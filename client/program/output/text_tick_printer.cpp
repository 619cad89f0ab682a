// Tells a world as a story that can be read while it happens.
//
// A part that changes after a rest is news. One that keeps changing is in motion: it is counted,
// and shown again when it comes to rest. Each kind of news has a ration of lines for each second of
// the game, and a summary at the end of that second counts what was left out.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "cli/printable.hpp"
#include "output/part_text.hpp"
#include "output/standard_output.hpp"
#include "output/tick_printer.hpp"

namespace tickwire::detail {
namespace {

constexpr std::uint64_t lines_per_kind = 10;
constexpr std::uint64_t lines_of_first_tick = 30;
constexpr std::size_t longest_story_line = 240;
// When more entities than this change one component in one tick, none of them is news.
constexpr std::size_t crowd_size = 64;

class TextTickPrinter : public TickPrinter {
 public:
  TextTickPrinter(bool all, EntityId only) : all_(all), only_(only), every_change_(all || only) {}

  void set_tick_rate(double rate) override {
    if (started_ && rate != tick_rate_) say(fmt::format("now {} ticks a second", rate));
    tick_rate_ = rate;
    second_ = rate >= 1 ? static_cast<std::uint64_t>(std::min(rate, 1e6)) : 1;
    rest_ = second_ / 4 + 2;
  }

  void say(std::string_view line) override { write_output(printable(line) + '\n'); }

  void print(const WireState& state, const ChangeLog& log, const TickRemarks& remarks) override {
    tick_ = log.tick;
    if (log.snapshot) motions_.clear();
    if (!started_ || tick_ < second_began_) second_began_ = tick_;
    for (const std::string& remark : remarks.lines) write_line('*', remark);
    if (!log.snapshot && std::exchange(stride_, log.stride) != log.stride) {
      write_line('*', stride_ > 1 ? fmt::format("thinned to one tick in {}", stride_)
                                  : "every tick again");
    }
    if (!started_) write_line('=', count_text(state.size(), "entity", "entities"));
    tell_departures(log);
    tell_arrivals(state, log);
    tell_changes(state, log);
    newcomers_ = log.created;
    tell_rests(state, false);
    for (const auto& [type, value, age] : log.events) {
      if (!may_tell(event)) continue;
      const std::string when = age > 0 ? fmt::format(" in tick {}", tick_ - age) : "";
      write_line('!', value_text(state.schema(), type, value) + when);
    }
    tell_player(state, log);
    if (!std::exchange(started_, true) || tick_ - second_began_ >= second_) summarize(state, false);
  }

  void finish(const WireState& state) override {
    if (!started_) return;
    tell_rests(state, true);
    summarize(state, true);
  }

 private:
  enum Kind : std::uint8_t { arrival, departure, change, event, answer, kinds };

  struct Motion {
    std::uint64_t changed_at;
    bool untold = false;
  };

  void write_line(char mark, std::string_view text) {
    std::size_t end = std::min(text.size(), every_change_ ? text.size() : longest_story_line);
    while (end > 0 && end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U)
      --end;
    say(fmt::format("tick {:<6} {} {}{}", tick_, mark, text.substr(0, end),
                    end < text.size() ? "..." : ""));
  }

  bool wanted(EntityId id) const { return !only_ || id == only_; }

  bool may_tell(Kind kind) {
    ++news_[kind];
    const bool rationed = kind >= event ? !all_ : !every_change_;
    if (rationed && told_[kind] >= (started_ ? lines_per_kind : lines_of_first_tick)) return false;
    ++told_[kind];
    return true;
  }

  void tell_departures(const ChangeLog& log) {
    for (const auto& [id, destroyed] : log.removed) {
      const auto name = names_.extract(id);
      if (!wanted(id) || !may_tell(departure)) continue;
      write_line('-', (name ? name.mapped() : fmt::format("#{}", id.value())) +
                          (destroyed ? " was destroyed" : " went out of view"));
    }
  }

  void tell_arrivals(const WireState& state, const ChangeLog& log) {
    for (const EntityId id : log.created) {
      if (!wanted(id)) continue;
      if (!state.uid(id).empty() || id == EntityId::global()) names_[id] = entity_text(state, id);
      if (!may_tell(arrival)) continue;
      std::string text = entity_text(state, id);
      for (const auto& [part, value] : state.parts(id)) {
        text += ' ' + part_text(state, part, &value);
      }
      write_line('+', text);
    }
  }

  void tell_changes(const WireState& state, const ChangeLog& log) {
    // Tags and relations are counted under one more number than any type has.
    const std::size_t types = state.schema().types().size();
    std::vector<std::size_t> counts(types + 1);
    const auto count_of = [&](const Part& part) -> std::size_t& {
      return counts[std::min<std::size_t>(part.type, types)];
    };
    for (const ChangeLog::Change& one : log.changes) ++count_of(one.part);
    for (const ChangeLog::Column& column : log.columns) count_of(column.part) += column.count;
    const auto crowded = [&](const Part& part) {
      return !every_change_ && count_of(part) > crowd_size;
    };

    for (const auto& [id, part, present] : log.changes) {
      if (crowded(part)) {
        ++moves_[label(state, part)];
      } else {
        note_change(state, id, part);
      }
    }
    for (const ChangeLog::Column& column : log.columns) {
      if (crowded(column.part)) {
        moves_[label(state, column.part)] += column.count;
        continue;
      }
      for (const EntityId id : std::span(log.column_ids).subspan(column.first, column.count)) {
        note_change(state, id, column.part);
      }
    }
  }

  static std::string label(const WireState& state, const Part& part) {
    return part.type == Part::no_type ? "tags and relations"
                                      : state.schema().types()[part.type].name;
  }

  void note_change(const WireState& state, EntityId id, const Part& part) {
    if (!wanted(id)) return;
    const auto [motion, was_at_rest] = motions_.try_emplace({id, part}, Motion{tick_});
    // What changes as soon as it has arrived most likely came in motion.
    const bool came_moving =
        part.type != Part::no_type && std::ranges::binary_search(newcomers_, id);
    if ((was_at_rest && !came_moving) || every_change_) return tell_part(state, id, part, tick_);
    motion->second = {tick_, true};
    ++moves_[label(state, part)];
  }

  void tell_part(const WireState& state, EntityId id, const Part& part, std::uint64_t since) {
    if (!state.contains(id) || !may_tell(change)) return;
    std::optional<std::string> value = state.value(id, part);
    if (part.target && !state.shows(part.target)) value.reset();
    write_line('~', entity_text(state, id) + (value ? " " : " lost ") +
                        part_text(state, part, value ? &*value : nullptr) +
                        (since == tick_ ? "" : fmt::format(" since tick {}", since)));
  }

  void tell_rests(const WireState& state, bool all) {
    for (auto next = motions_.begin(); next != motions_.end();) {
      if (!all && tick_ - next->second.changed_at < rest_) {
        ++next;
        continue;
      }
      if (next->second.untold)
        tell_part(state, next->first.first, next->first.second, next->second.changed_at);
      next = motions_.erase(next);
    }
  }

  void tell_player(const WireState& state, const ChangeLog& log) {
    if (log.me && std::exchange(me_, *log.me) != *log.me) {
      write_line('*', me_ ? "the player's entity is " + entity_text(state, me_)
                          : "the player has no entity");
    }
    for (const auto& [sequence, reason] : log.rejected) {
      write_line('x', fmt::format("command {} was rejected: {}", sequence, reason));
    }
    if (log.acked && std::exchange(acked_, *log.acked) != *log.acked && may_tell(answer)) {
      write_line('*', fmt::format("commands are answered up to number {}", acked_));
    }
  }

  void summarize(const WireState& state, bool last) {
    static constexpr std::array<const char*, kinds> names{"arrivals", "departures", "changes",
                                                          "events", "answers"};
    std::string untold;
    for (std::size_t kind = 0; kind < kinds; ++kind) {
      if (news_[kind] <= told_[kind]) continue;
      untold += fmt::format(", {} {}", news_[kind] - told_[kind], names[kind]);
    }
    for (const auto& [name, count] : moves_) {
      untold += fmt::format(", {} of {}", count_text(count, "change", "changes"), name);
    }
    if (last || !untold.empty()) {
      write_line('=', count_text(state.size(), "entity", "entities") +
                          (untold.empty() ? "" : "; not shown:" + untold.substr(1)));
    }
    news_ = told_ = {};
    moves_.clear();
    second_began_ = tick_;
  }

  // In ticks.
  double tick_rate_ = 0;
  std::uint64_t second_ = 1;
  std::uint64_t rest_ = 2;
  bool all_;
  EntityId only_;
  bool every_change_;

  bool started_ = false;
  std::uint64_t tick_ = 0;
  std::uint32_t stride_ = 1;
  // An entity's uid is gone by the time that its departure is told.
  std::unordered_map<EntityId, std::string> names_;
  std::map<std::pair<EntityId, Part>, Motion> motions_;
  std::vector<EntityId> newcomers_;
  EntityId me_;
  std::uint64_t acked_ = 0;

  // Since the last summary.
  std::uint64_t second_began_ = 0;
  std::array<std::uint64_t, kinds> news_{};
  std::array<std::uint64_t, kinds> told_{};
  std::map<std::string, std::uint64_t> moves_;
};

}  // namespace

std::unique_ptr<TickPrinter> text_tick_printer(bool all, EntityId only) {
  return std::make_unique<TextTickPrinter>(all, only);
}

}  // namespace tickwire::detail
