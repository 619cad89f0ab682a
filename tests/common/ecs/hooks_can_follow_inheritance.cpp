#include "ecs_fixture.hpp"

namespace tickwire::test {
namespace {

class InheritedHooks : public RegistryTest {
 protected:
  InheritedHooks() {
    const auto text = [](const Health* health) {
      return health != nullptr ? std::to_string(health->amount) : "-";
    };
    hook = registry.on_change<Health>(
        [=, this](Entity entity, const Health* before, const Health* after) {
          log.push_back(std::string(entity.uid().text()) + " " + text(before) + ">" + text(after));
        },
        HookScope::inherited);
  }

  Log take() { return std::exchange(log, {}); }

  Entity prefab = registry["prefab"].set(Health{1});
  Entity orc = registry["orc"].set_relation(is_a, prefab);
  Entity boss = registry["boss"].set(Health{9}).set_relation(is_a, orc);
  Hook hook;
};

TEST_F(InheritedHooks, AChangeOfAPrefabReachesTheHeirsThatReadIt) {
  prefab.set(Health{2});
  EXPECT_THAT(take(), ElementsAre("prefab 1>2", "orc 1>2"));
  prefab.remove<Health>();
  EXPECT_THAT(take(), ElementsAre("prefab 2>-", "orc 2>-"));
}

TEST_F(InheritedHooks, AnOverrideComesAndGoesAsAChange) {
  boss.remove<Health>();
  EXPECT_THAT(take(), ElementsAre("boss 9>1"));
  orc.set(Health{5});
  EXPECT_THAT(take(), ElementsAre("orc 1>5", "boss 1>5"));
}

TEST_F(InheritedHooks, AnotherParentOrNoneIsAChange) {
  registry["elf"].set(Health{3});
  orc.set_relation(is_a, registry["elf"]);
  EXPECT_THAT(take(), ElementsAre("elf ->3", "orc 1>3"));
  registry["elf"].destroy();
  EXPECT_THAT(take(), ElementsAre("elf 3>-", "orc 3>-"));
}

TEST_F(InheritedHooks, AnInstanceComesAndGoesWithWhatItInherits) {
  std::vector<bool> added;
  prefab.add_tag("green");
  registry.on_tag("green", [&](Entity, bool now) { added.push_back(now); }, HookScope::inherited);
  hook.remove();
  orc.instantiate().add_tag("green").remove_tag("green").destroy();
  EXPECT_THAT(added, ElementsAre(true, false));
  EXPECT_THAT(log, IsEmpty());
}

TEST_F(InheritedHooks, OtherHooksStillHearOnlyOfWhatAnEntityHolds) {
  std::vector<std::pair<Entity, bool>> heard;
  registry.on_change<Health>([&](Entity entity, const Health*, const Health* after) {
    heard.emplace_back(entity, after != nullptr);
  });
  prefab.set(Health{2});
  boss.remove<Health>();
  EXPECT_THAT(heard, ElementsAre(std::pair(prefab, true), std::pair(boss, false)));
}

TEST_F(InheritedHooks, AllRunEvenIfOneThrows) {
  registry.on_change<Health>([](Entity, const Health*, const Health*) { throw Error("no"); },
                             HookScope::inherited);
  EXPECT_EQ(error_of([&] { prefab.set(Health{2}); }), "no");
  EXPECT_THAT(take(), ElementsAre("prefab 1>2", "orc 1>2"));
}

}  // namespace
}  // namespace tickwire::test
