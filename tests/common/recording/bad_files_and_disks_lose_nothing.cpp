#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <csignal>
#include <iostream>

#include <tickwire/v1/save.pb.h>

#include "file/recording_format.hpp"
#include "save/save_container.hpp"
#include "save_fixture.hpp"

namespace saves {
namespace {

class BadSaves : public Saves {
 protected:
  BadSaves() {
    original["a"].set(Body{1, 2}, 300).add_tag("t").add_relation("r", original["b"]);
    save_registry(original, schema, file);
    intact = contents();
    schema.transient<std::unique_ptr<int>>();
    loaded["mine"].set(1);
    loaded.global().set(std::make_unique<int>(5));
  }

  /// Expects that loading `bytes` changes neither the file nor the registry.
  std::string refusal_of(const std::string& bytes) {
    overwrite(bytes);
    std::string error = load_error();
    EXPECT_THAT(error, testing::StartsWith(file.string() + ": "));
    EXPECT_EQ(contents(), bytes);
    EXPECT_TRUE(loaded.size() == 1 && loaded.find("mine") &&
                loaded.global().get<std::unique_ptr<int>>());
    return error;
  }

  template <class Change>
  std::string refusal_after(const Change& change) {
    v1::Save save;
    EXPECT_TRUE(save.ParseFromString(detail::unpack_save(intact)));
    change(save);
    return refusal_of(detail::pack_save(save.SerializeAsString()));
  }

#ifndef _WIN32
  /// In a child process: saves a larger world on a disk that has room for only part of it.
  void save_on_a_small_disk(void (*when_full)(int)) {
    std::mt19937 random{1};
    for (int i = 0; i < 3000; ++i) original.create(static_cast<int>(random()));
    std::signal(SIGXFSZ, when_full);
    const rlimit limit{4096, 4096};
    setrlimit(RLIMIT_FSIZE, &limit);
    std::cerr << save_error();
    std::_Exit(0);
  }
#endif

  std::ptrdiff_t file_count() const {
    return std::distance(std::filesystem::directory_iterator{folder}, {});
  }

  std::string intact;
};

TEST_F(BadSaves, ACutAtAnyByteIsRefused) {
  EXPECT_THAT(refusal_of(""), HasSubstr("empty"));
  for (std::size_t size = 1; size < intact.size(); ++size) {
    ASSERT_THAT(refusal_of(intact.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

TEST_F(BadSaves, DamageToAnyByteIsRefused) {
  for (std::size_t at = 0; at < intact.size(); ++at) {
    std::string bytes = intact;
    bytes[at] = static_cast<char>(~bytes[at]);
    ASSERT_NE(refusal_of(bytes), "no error") << at;
  }
  EXPECT_THAT(refusal_of(intact + "x"), HasSubstr("corrupted"));
}

TEST_F(BadSaves, ANewerVersionOrAnotherKindOfFileIsRefusedWithTheCause) {
  EXPECT_THAT(refusal_of(std::string{intact}.replace(21, 1, "\x02")),
              HasSubstr("format version 2, which is newer"));
  EXPECT_THAT(refusal_of(detail::container::signature()), HasSubstr("a recording, not a save"));
  EXPECT_THAT(refusal_of(R"({"entities": []})"), HasSubstr("not a Tickwire save"));
  EXPECT_THAT(refusal_after([](v1::Save& save) { save.mutable_schema()->set_game("chess"); }),
              HasSubstr(R"(a save of "chess", not of "pond")"));
  std::filesystem::remove(file);
  EXPECT_THAT(load_error(), HasSubstr("No such file"));
}

TEST_F(BadSaves, OneThatContradictsItselfIsRefused) {
  refusal_after([](v1::Save& save) { save.mutable_pools(0)->set_entities(0, 99); });
  refusal_after([](v1::Save& save) { save.mutable_pools(0)->add_entities(2); });
  refusal_after([](v1::Save& save) { save.mutable_pools(0)->mutable_values()->set_type(9); });
  refusal_after([](v1::Save& save) { save.mutable_pools(0)->mutable_values()->set_sizes(0, 99); });
  refusal_after([](v1::Save& save) { *save.add_pools() = save.pools(0); });
  refusal_after([](v1::Save& save) { save.mutable_relations(0)->add_origins(1); });
  refusal_after([](v1::Save& save) { save.mutable_tags(0)->clear_tag(); });
  refusal_after([](v1::Save& save) { save.add_free(1); });
  refusal_after([](v1::Save& save) { save.clear_generations(); });
}

TEST_F(BadSaves, AFieldThatNoLongerFitsIsRefusedByName) {
  schema = Schema{"pond"};
  schema.component<std::int8_t>("int");
  EXPECT_THAT(refusal_of(intact), HasSubstr(R"(component "int": 300 is out of range for int8)"));
  schema.component<std::string>("Body");
  EXPECT_THAT(refusal_after([](v1::Save& save) {
                if (save.pools(0).values().type() != 0) save.mutable_pools()->SwapElements(0, 1);
              }),
              HasSubstr(R"(the types of "Body" clash)"));
}

#ifndef _WIN32  // These need a limit on file size.
TEST_F(BadSaves, AFullDiskLeavesThePreviousSave) {
  EXPECT_EXIT(save_on_a_small_disk(SIG_IGN), testing::ExitedWithCode(0),
              "world.save: cannot save: File too large");
  EXPECT_EQ(contents(), intact);
  EXPECT_EQ(file_count(), 1);
}

TEST_F(BadSaves, AKillInTheMiddleOfWritingLeavesThePreviousSave) {
  EXPECT_EXIT(save_on_a_small_disk([](int) { std::raise(SIGKILL); }),
              testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(contents(), intact);
  EXPECT_EQ(file_count(), 2);
  save_registry(original, schema, file);
  EXPECT_EQ(file_count(), 1);
}
#endif

TEST_F(BadSaves, SavingReplacesNothingButASave) {
  overwrite("my notes");
  EXPECT_THAT(save_error(), HasSubstr("exists and is not a save"));
  EXPECT_EQ(contents(), "my notes");
  file = folder;
  EXPECT_THAT(save_error(), HasSubstr("not a regular file"));
  file = folder / "missing" / "world.save";
  EXPECT_THAT(save_error(), HasSubstr("cannot save: No such file or directory"));
}

#ifndef _WIN32  // MinGW's library makes no links.
TEST_F(BadSaves, SavingKeepsALinkAndPermissions) {
  using std::filesystem::perms;
  std::filesystem::permissions(file, perms::owner_read | perms::owner_write);
  std::filesystem::create_symlink(file, folder / "link");
  original.create(1);
  save_registry(original, schema, folder / "link");
  EXPECT_NE(contents(), intact);
  EXPECT_EQ(std::filesystem::status(file).permissions(), perms::owner_read | perms::owner_write);
}
#endif

}  // namespace
}  // namespace saves
