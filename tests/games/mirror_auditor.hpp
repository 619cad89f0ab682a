#pragma once

#include <functional>

#include "games/world_model.hpp"

namespace tickwire::test {

/// Checks a client on each of its ticks against the model of that tick, and against what its hooks
/// alone have said.
class Auditor {
 public:
  Auditor(TestClient& client, bool grid, std::function<const WorldModel&(std::uint64_t)> model_at)
      : client_(client), grid_(grid) {
    client.on_create([this](ConstEntity e) { EXPECT_TRUE(created_.insert(e).second); });
    client.on_remove([this](ConstEntity e) {
      EXPECT_EQ(created_.erase(e), 1U);
      EXPECT_EQ(thing_of(e).facts, last_[e].facts);
    });
    for_each_sample_component([&]<class T>(const T&, const Key& name, const char* label) {
      // Past the mirror's refusal of server-only components, so that a leak would be heard.
      detail::MirrorHooks& hooks = client;
      hooks.on_change<T>(name, [this, label](ConstEntity e, const T* before, const T* after) {
        hear(e, label, before ? text_of(*before) : "", after ? text_of(*after) : "");
      });
    });
    client.on_tag([this](ConstEntity e, const Key& tag, bool added) {
      hear(e, "tag " + tag.to_string(), added ? "" : "yes", added ? "yes" : "");
    });
    client.on_relation([this](ConstEntity e, const Key& tag, ConstEntity target, bool added) {
      hear(e, words("rel " + tag.to_string(), target.id().value()), added ? "" : "yes",
           added ? "yes" : "");
    });
    client.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
    client.on_tick([this, model_at = std::move(model_at)] {
      SCOPED_TRACE(testing::PrintToString(client_));
      last_ = things_of(client_.registry());
      check_against(model_at(client_.tick()));
      check_hooks();
      ++checked_;
    });
  }

  TestClient& client() const { return client_; }
  int checked() const { return checked_; }

 private:
  void hear(EntityId id, const std::string& label, const std::string& before,
            const std::string& after) {
    EXPECT_NE(before, after) << label << " of " << id.value();
    EXPECT_EQ(std::exchange(heard_[id][label], after), before) << label << " of " << id.value();
    if (after.empty()) heard_[id].erase(label);
    if (heard_[id].empty()) heard_.erase(id);
  }

  void check_hooks() {
    std::map<EntityId, ModelFacts> held;
    for (const auto& [id, thing] : last_) {
      ModelFacts facts = thing.facts;
      facts.erase("uid");
      for (const auto& [target, edges] : thing.edges) {
        for (const auto& [label, value] : edges) {
          if (label != "link") facts[words(label, target.value())] = value;
        }
      }
      if (!facts.empty()) held[id] = facts;
    }
    EXPECT_EQ(heard_, held);
    EXPECT_EQ(created_.size(), client_.registry().size());
  }

  void check_against(const WorldModel& model) {
    const Watcher* watcher = client_.player() ? &model.watchers.at(*client_.player()) : nullptr;
    for (const auto& entry : last_) EXPECT_TRUE(model.things.contains(entry.first));
    for (auto [id, thing] : model.things) {
      SCOPED_TRACE(id.value());
      if (!grid_) thing.at.reset();
      const bool must =
          watcher == nullptr || watcher->sees_within(thing, model.things, model_view_radius);
      const bool may =
          watcher == nullptr || watcher->sees_within(thing, model.things, 2.25 * model_view_radius);
      if (!last_.contains(id) || (id == EntityId::global() && !may)) {
        EXPECT_FALSE(must);
        continue;
      }
      EXPECT_TRUE(may);
      std::erase_if(thing.facts, [&](const auto& fact) {
        return fact.first == "Secret" || fact.first == "seed" ||
               fact.first.find("plot") != std::string::npos ||
               (fact.first == "Ammo" && watcher != nullptr && !watcher->owns(thing));
      });
      for (auto& edges : thing.edges) edges.second.erase("rel \"Plots\"");
      std::erase_if(thing.edges,
                    [&](const auto& to) { return to.second.empty() || !last_.contains(to.first); });
      EXPECT_EQ(last_[id].facts, thing.facts);
      EXPECT_EQ(last_[id].edges, thing.edges);
    }
  }

  TestClient& client_;
  bool grid_;
  std::map<EntityId, Thing> last_;
  std::set<EntityId> created_;
  std::map<EntityId, ModelFacts> heard_;
  int checked_ = 0;
};

}  // namespace tickwire::test
