#include "inspection/search_scan.hpp"

#include <spdlog/fmt/fmt.h>

#include "recording/playback/input_json.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t marked_stretches = 1000;
constexpr std::size_t page_moments = 500;
// These bound the bytes of a page.
constexpr std::size_t longest_listed_event = 4096;
constexpr std::size_t longest_listed_text = 1024;
constexpr std::size_t longest_listed_name = 128;
constexpr std::size_t most_listed_names = 16;

}  // namespace

SearchScan::SearchScan(v1::Inquiry::Search search, Playback& playback)
    : search_(std::move(search)),
      entity_(search_.entity()),
      stretches_(playback.range(), marked_stretches),
      names_(playback.file().schema()) {
  if (search_.has_event_type()) search_.set_kind(v1::Moment::KIND_EVENT);
}

void SearchScan::take_tick(const Playback& playback) {
  names_.follow(playback.state(), playback.changes());
  for (const v1::Input& input : playback.inputs().inputs()) {
    // A player's view lacks the tick in which it dropped.
    const bool dropped = input.has_presence() && input.presence() != v1::Input::PRESENCE_RESUMED;
    if (dropped && playback.player() != 0) continue;
    const bool rejected = input.has_command() && input.has_rejection();
    if (input.has_join() || input.has_presence() || rejected) take_input(playback, input);
  }
  if (!wants(v1::Moment::KIND_EVENT)) return;
  for (const ChangeLog::Event& event : playback.changes().events) take_event(playback, event);
}

void SearchScan::take_input(const Playback& playback, v1::Input input) {
  const auto kind = input.has_command() ? v1::Moment::KIND_REJECTION : v1::Moment::KIND_PRESENCE;
  const auto player = playback.players().find(input.player());
  const EntityId own = player != playback.players().end() ? player->second.me : EntityId();
  if (!wants(kind) || (entity_ && own != entity_)) return;
  v1::Moment* moment = add(playback.tick(), kind);
  if (moment == nullptr) return;
  // Neither is for any client: join data can hold a token's claims.
  input.clear_error();
  if (input.has_join()) input.mutable_join()->clear_data();
  moment->set_text(
      input_text(input, playback.file(), playback.players()).substr(0, longest_listed_text));
  moment->set_entity(own.value());
  add_name(*moment, own);
}

void SearchScan::take_event(const Playback& playback, const ChangeLog::Event& event) {
  if (search_.has_event_type() && search_.event_type() != event.type) return;
  const auto mentions = [&] {
    return Mentions::in(playback.state().schema(), event.type, event.value);
  };
  if (entity_ && !mentions().include(entity_, names_.of(entity_))) return;
  v1::Moment* moment = add(playback.tick() - event.age, v1::Moment::KIND_EVENT);
  if (moment == nullptr) return;
  moment->mutable_event()->set_type(event.type);
  if (event.value.size() > longest_listed_event) {
    return moment->set_text(fmt::format("{} bytes, which is too long to list", event.value.size()));
  }
  moment->mutable_event()->set_value(event.value);
  const Mentions mentioned = mentions();
  for (const EntityId id : mentioned.ids) add_name(*moment, id);
}

v1::Moment* SearchScan::add(std::uint64_t tick, v1::Moment::Kind kind) {
  const bool past =
      search_.has_position() ? matches_.total() >= search_.position() : tick > search_.tick();
  matches_.set_total(matches_.total() + 1);
  if (marked_.emplace(stretches_.of(tick), kind).second) {
    v1::Matches::Mark& mark = *matches_.add_marks();
    mark.set_tick(tick);
    mark.set_kind(kind);
  }
  if (page_.size() == page_moments) {
    if (past_middle_ >= page_moments / 2) return nullptr;
    page_.pop_front();
    matches_.set_earlier(matches_.earlier() + 1);
  }
  if (past) ++past_middle_;
  v1::Moment& moment = page_.emplace_back();
  moment.set_tick(tick);
  moment.set_kind(kind);
  return &moment;
}

void SearchScan::add_name(v1::Moment& moment, EntityId id) const {
  const std::string_view name = names_.of(id);
  if (name.empty() || moment.names().size() >= most_listed_names) return;
  (*moment.mutable_names())[id.value()] = name.substr(0, longest_listed_name);
}

void SearchScan::finish(v1::Finding& finding) {
  for (v1::Moment& moment : page_) *matches_.add_page() = std::move(moment);
  *finding.mutable_matches() = std::move(matches_);
}

}  // namespace tickwire::detail
