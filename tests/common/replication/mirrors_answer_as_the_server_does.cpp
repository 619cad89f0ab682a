#include "recording/save/save_file.hpp"
#include "replication/receive/projection.hpp"
#include "support/pipeline.hpp"
#include "support/registry_cases.hpp"
#include "support/stream_reader.hpp"

namespace tickwire::test {
namespace {

Schema cases_schema() {
  Schema schema{"cases"};
  schema.component<int>("int");
  schema.component<std::string>("str");
  schema.component<Vec2>("vec2");
  return schema;
}

// After an empty snapshot it gets only deltas, except that a loaded save is a new server.
class FedMirror {
 public:
  FedMirror(Registry& server, detail::Format format)
      : format_(format),
        source_(std::in_place, server, schema_),
        wire_(source_->local().wire()),
        projection_(registry_, source_->local().wire(), source_->local()) {
    apply(source_->snapshot(format_));
  }

  const Registry& after_one_tick() {
    apply(source_->delta(format_));
    return registry_;
  }

  void save_and_load(Registry& server) {
    after_one_tick();
    source_.reset();
    const std::string bytes = detail::CapturedSave(server, schema_, {}).encode();
    server = Registry();
    detail::SaveFile(bytes, "memory").restore(server, schema_);
    apply(source_.emplace(server, schema_).snapshot(format_));
    const detail::ChangeLog& log = wire_.changes();
    EXPECT_EQ(log.created.size() + log.removed.size() + log.changes.size(), 0U);
  }

 private:
  void apply(const v1::Tick& tick) {
    ASSERT_TRUE(receive_piece(wire_, tick));
    EXPECT_EQ(wire_.changes().desync, std::nullopt);
    EXPECT_FALSE(projection_.remove(wire_.changes()));
    EXPECT_FALSE(projection_.apply(wire_.state(), wire_.changes()));
  }

  detail::Format format_;
  Schema schema_ = cases_schema();
  std::optional<Source> source_;
  detail::WireMirror wire_;
  Registry registry_;
  detail::Projection projection_;
};

class MirrorConformance : public testing::TestWithParam<detail::Format> {};

TEST_P(MirrorConformance, EveryRecordedAnswerHoldsOnAMirror) {
  const CaseResults results = play_registry_cases([](Registry& server) {
    const auto mirror = std::make_shared<FedMirror>(server, GetParam());
    return CasePlayer{[mirror](Registry&) -> const Registry& { return mirror->after_one_tick(); },
                      [mirror](Registry& registry) { mirror->save_and_load(registry); }};
  });
  EXPECT_THAT(results.failures, testing::IsEmpty());
  EXPECT_GT(results.checks, 0U);
  RecordProperty("checks", static_cast<int>(results.checks));
}

std::string name_of_format(const testing::TestParamInfo<detail::Format>& run) {
  return std::array{"plain", "packed", "compact"}.at(run.index);
}

INSTANTIATE_TEST_SUITE_P(Formats, MirrorConformance, testing::ValuesIn(detail::all_formats),
                         name_of_format);

}  // namespace
}  // namespace tickwire::test
