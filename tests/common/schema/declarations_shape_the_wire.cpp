#include <memory>

#include <tickwire/v1/schema.pb.h>

#include "sample_types.hpp"

namespace samples {
namespace {

std::vector<std::string> type_names(const Schema& schema, SchemaForm form) {
  const LocalSchema local{schema, form};
  std::vector<std::string> names;
  for (const WireType& type : local.wire().types()) names.push_back(type.name);
  return names;
}

Schema game_with_secrets() {
  Schema schema{"test"};
  schema.component<Numbers>("Hidden").server_only();
  schema.component<Point>("Spark").transient().precision(0.1);
  schema.component<int>("int");
  schema.component<float>("Ammo").owner_only();
  schema.command<Point>("Move");
  schema.input<Tree>("Posted");
  schema.server_only_named<int>("seed")
      .owner_only_named<int>("gold")
      .transient<std::unique_ptr<int>>();
  schema.server_only_tag("plan").server_only_relation("Hunts");
  return schema;
}

TEST(Declarations, EachFormHasItsOwnTypes) {
  const Schema schema = game_with_secrets();
  EXPECT_THAT(type_names(schema, SchemaForm::client), ElementsAre("Spark", "int", "Ammo", "Move"));
  EXPECT_THAT(type_names(schema, SchemaForm::full),
              ElementsAre("Hidden", "int", "Ammo", "Move", "Posted"));
  const LocalSchema scene{schema, SchemaForm::scene};
  const LocalType* spark = scene.find(TypeKind::component, stored_type<Point>());
  ASSERT_TRUE(spark && spark->transient);
  EXPECT_FALSE(scene.wire().types()[spark->number].lanes[0].precision);
}

TEST(Declarations, ClientsLearnNothingOfServerOnlyTypes) {
  v1::Schema proto;
  LocalSchema{game_with_secrets(), SchemaForm::client}.wire().to_proto(proto);
  EXPECT_THAT(proto.SerializeAsString(), HasSubstr("Spark"));
  for (const char* secret : {"Hidden", "green", "Posted", "children", "seed", "plan", "Hunts"}) {
    EXPECT_THAT(proto.SerializeAsString(), Not(HasSubstr(secret)));
  }
}

TEST(Declarations, NamesTagsAndRelationsCanBeRestricted) {
  const LocalSchema local{game_with_secrets(), SchemaForm::client};
  EXPECT_TRUE(local.server_only(stored_type<int>(), "seed"));
  EXPECT_FALSE(local.server_only(stored_type<int>(), {}));
  EXPECT_FALSE(local.server_only(stored_type<float>(), "seed"));
  EXPECT_TRUE(local.server_only(stored_type<Numbers>(), "any"));
  EXPECT_TRUE(local.server_only(stored_type<char>(), {}));
  EXPECT_TRUE(local.owner_only(stored_type<int>(), {"gold", 2}));
  EXPECT_TRUE(local.owner_only(stored_type<float>(), {}));
  EXPECT_FALSE(local.owner_only(stored_type<int>(), "hp"));
  EXPECT_TRUE(local.server_only_tag({"plan", "attack"}));
  EXPECT_FALSE(local.server_only_tag({"attack", "plan"}));
  EXPECT_TRUE(local.server_only_relation("Hunts"));
  EXPECT_FALSE(local.server_only_relation("plan"));
  EXPECT_TRUE(local.transient(stored_type<std::unique_ptr<int>>()));
  EXPECT_FALSE(local.transient(stored_type<int>()));
}

TEST(Declarations, ACopyIsIndependent) {
  Schema original = schema_of<int>();
  Schema copy = original;
  copy.build("2").event<int>("Ping");
  EXPECT_EQ(original.build(), "");
  EXPECT_THAT(type_names(original, SchemaForm::client), ElementsAre("Thing"));
  original = copy;
  EXPECT_THAT(type_names(original, SchemaForm::client), ElementsAre("Thing", "Ping"));
}

template <class... Members>
std::string position_of(Members... members) {
  Schema schema{"test"};
  schema.component<Everything>("Thing").position(members...);
  const Peer<Everything> peer{schema};
  const WireType& type = peer.wire().types()[0];
  return type.lanes[(*type.position)[0]].name + " " + type.lanes[(*type.position)[1]].name;
}

TEST(Declarations, APositionCanBeNested) {
  EXPECT_EQ(position_of(&Everything::y, &Everything::x), "y x");
  EXPECT_EQ(position_of(&Everything::described), "described.x described.y");
  EXPECT_EQ(position_of(&Everything::adapted), "adapted.0 adapted.1");
  EXPECT_EQ(position_of(&Everything::described, &glm::vec2::y, &glm::vec2::x),
            "described.y described.x");
  EXPECT_THAT(error_of([] { position_of(&Everything::x, &Everything::name); }),
              HasSubstr(R"(the position "name" must be a number)"));
}

TEST(Declarations, MistakesAreRefusedByName) {
  Schema schema{"test"};
  const auto numbers = schema.component<Numbers>("Numbers");
  EXPECT_EQ(error_of([&] { schema.component<int>("Numbers"); }),
            R"(component "Numbers": the name is declared twice)");
  EXPECT_THAT(error_of([&] { schema.component<Numbers>("Again"); }), HasSubstr("declared again"));
  EXPECT_THAT(error_of([&] { schema.component<int>("a:b"); }), HasSubstr("colon"));
  EXPECT_THAT(error_of([&] { schema.component<int>("a\nb"); }), HasSubstr("printable"));
  EXPECT_THAT(error_of([&] { numbers.precision(0); }), HasSubstr("between"));
  EXPECT_THAT(error_of([&] { numbers.precision(&Numbers::i32, 1); }), HasSubstr("no float"));
  EXPECT_THAT(error_of([&] { schema.server_only_named<int>("x"); }),
              HasSubstr("int is not a component"));
  EXPECT_THAT(error_of([&] { schema.formerly(Flags{}, "x"); }),
              HasSubstr("no described enumerator"));
  numbers.formerly(&Numbers::i8, "flag");
  EXPECT_THAT(error_of([&] { Peer<Numbers>{schema}; }), HasSubstr(R"("flag" is used twice)"));
}

}  // namespace
}  // namespace samples
