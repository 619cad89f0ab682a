#pragma once

#include "games/world_model.hpp"

namespace tickwire::test {

/// Keeps what the hooks of HookScope::inherited say that entities can read, to compare it with what
/// they do read: the component "hp", and the tags and relations of `set_up_chaos`.
class ReadAuditor {
 public:
  /// `source` is the registry, or its mirror.
  template <class Source>
  ReadAuditor(Source& source, const Registry& registry) : registry_(registry), heard_(read()) {
    constexpr HookScope scope = HookScope::inherited;
    source.template on_change<int>(
        "hp",
        [this](ConstEntity e, const int* before, const int* after) {
          hear(e, "hp", before ? words(*before) : "", after ? words(*after) : "");
        },
        scope);
    source.on_tag(
        [this](ConstEntity e, const Key& tag, bool added) { hear_edge(e, tag.to_string(), added); },
        scope);
    source.on_relation(
        [this](ConstEntity e, const Key& tag, ConstEntity target, bool added) {
          hear_edge(e, words(tag.to_string(), target.id()), added);
        },
        scope);
  }
  ReadAuditor(const ReadAuditor&) = delete;

  void check() const { EXPECT_EQ(heard_, read()); }

 private:
  using Reads = std::map<std::pair<EntityId, std::string>, std::string>;

  Reads read() const {
    Reads reads;
    const auto add = [&](ConstEntity e) {
      if (const int* hp = e.try_get<int>("hp")) reads[{e, "hp"}] = words(*hp);
      for (const Key& tag :
           {Key("red"), Key("eats", 0), Key("eats", 1), Key("plot"), Key("plot", 2)}) {
        if (e.has_tag(tag)) reads[{e, tag.to_string()}] = "yes";
      }
      for (const Key& tag : {Key("Likes"), Key("ChildOf"), Key("Plots"), is_a}) {
        for (const ConstEntity target : e.targets(tag)) {
          reads[{e, words(tag.to_string(), target.id())}] = "yes";
        }
      }
    };
    add(registry_.global());
    registry_.each(add);
    return reads;
  }

  void hear_edge(EntityId id, const std::string& label, bool added) {
    hear(id, label, added ? "" : "yes", added ? "yes" : "");
  }
  void hear(EntityId id, const std::string& label, const std::string& before,
            const std::string& after) {
    EXPECT_EQ(std::exchange(heard_[{id, label}], after), before) << label << " of " << id;
    if (after.empty()) heard_.erase({id, label});
  }

  const Registry& registry_;
  Reads heard_;
};

}  // namespace tickwire::test
