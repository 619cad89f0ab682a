#include <gmock/gmock.h>

#include <boost/algorithm/hex.hpp>
#include <tickwire/random.hpp>

#include "net/repair/repair_receiver.hpp"
#include "net/repair/repair_sender.hpp"
#include "net/repair/varint.hpp"

namespace tickwire::detail {
namespace {

using namespace std::chrono_literals;

std::string from_hex(const std::string& digits) { return boost::algorithm::unhex(digits); }

std::string piece_on_lane(std::uint64_t number, const std::string& content) {
  std::string bytes;
  put_quic_varint(bytes, content.size() + 1);
  put_quic_varint(bytes, number);
  return bytes + content;
}

auto Refuses(const std::string& cause) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(cause));
}

// The example of docs/reference/protocol.md. The TypeScript client's tests have it too.
TEST(Repair, TwoParitiesGiveBackTwoPieces) {
  RepairReceiver receiver{repair_to_client};
  receiver.receive_lane(3, from_hex("0003016364"));
  receiver.receive_parity(from_hex("0000010700607113f6"));
  EXPECT_EQ(receiver.ready(), "");
  receiver.receive_parity(from_hex("0001010700b9bb21c7"));
  EXPECT_EQ(receiver.ready(), "abcdefg");
  EXPECT_EQ(receiver.repaired(), 2);
  EXPECT_EQ(receiver.steps(), 1 + 2 * (1 + 3));
  receiver.receive_lane(7, piece_on_lane(0, "ab") + piece_on_lane(3, ""));
  EXPECT_EQ(receiver.ready(), "abcdefg");
  EXPECT_TRUE(receiver.ended());
}

class RepairOnAnyLink : public testing::TestWithParam<std::uint64_t> {};

// A lost piece comes half a second late, in parts and on a lane of its own.
TEST_P(RepairOnAnyLink, TheStreamIsWhatWasWrittenAndMostLossesNeedNoWait) {
  Random random(GetParam());
  RepairSender sender{repair_to_client};
  RepairReceiver receiver{repair_to_client};
  const std::size_t usual = std::array{10, 300, 900, 5000}.at(GetParam() % 4);
  std::string written;
  std::string read;
  std::size_t losses = 0;
  std::multimap<TimePoint, std::function<void(TimePoint)>> later;
  for (TimePoint now; !receiver.ended() || !later.empty(); now += 10ms) {
    if (now < TimePoint(4s)) {
      std::string batch(random.integer(usual / 2, random.chance(0.01) ? 40'000 : usual), ' ');
      for (char& byte : batch) byte = static_cast<char>(random());
      sender.write(batch, now);
      written += batch;
    } else {
      sender.end();
    }
    while (const auto packet = sender.next(now)) {
      const bool lost = random.chance(0.06);
      for (const std::string& parity : packet->parities) {
        if (!lost)
          later.emplace(now + 10ms * random.integer(0, 2),
                        [&, parity](TimePoint) { receiver.receive_parity(parity); });
      }
      if (packet->piece.empty()) continue;
      losses += lost ? 1 : 0;
      later.emplace(now + (lost ? 500ms : 0ms),
                    [&, piece = packet->piece, lane = packet->number](TimePoint) {
                      const std::size_t cut = random.integer<std::size_t>(0, piece.size());
                      receiver.receive_lane(static_cast<std::int64_t>(lane), piece.substr(0, cut));
                      receiver.receive_lane(static_cast<std::int64_t>(lane), piece.substr(cut));
                    });
      later.emplace(now + (lost ? 600ms : 100ms), [&, lost, number = packet->number](TimePoint at) {
        sender.note_acknowledged(number, lost, at);
      });
    }
    while (!later.empty() && later.begin()->first <= now)
      later.extract(later.begin()).mapped()(now);
    read += receiver.ready();
    receiver.consume(receiver.ready().size());
  }
  EXPECT_TRUE(read == written);
  EXPECT_TRUE(sender.all_acknowledged());
  EXPECT_GT(receiver.repaired(), losses / 3);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RepairOnAnyLink, testing::Range<std::uint64_t>(0, 12));

TEST(Repair, ASenderStaysWithinWhatItsReceiverHolds) {
  for (const std::size_t size : {1, 9000}) {
    RepairSender sender{repair_to_server};
    RepairReceiver receiver{repair_to_server};
    // All but the first piece arrive.
    for (int i = 0; i < 5000 && !sender.has_unsent(); ++i) {
      sender.write(std::string(size, 'x'), {});
      while (const auto packet = sender.next({})) {
        if (packet->number == 0) continue;
        receiver.receive_lane(0, packet->piece);
        sender.note_acknowledged(packet->number, false, {});
      }
    }
    EXPECT_TRUE(sender.has_unsent());
    EXPECT_EQ(receiver.ready(), "");
  }
}

TEST(Repair, BadInputIsRefusedWithItsCause) {
  const auto lane = [](const std::string& bytes) {
    return [bytes] { RepairReceiver(repair_to_server).receive_lane(0, bytes); };
  };
  EXPECT_THAT(lane(piece_on_lane(0, std::string(8001, 'x')).substr(0, 5)), Refuses("too large"));
  EXPECT_THAT(lane(piece_on_lane(4096, "x")), Refuses("too far ahead"));
  EXPECT_THAT(lane(piece_on_lane(0, "") + piece_on_lane(1, "x")), Refuses("follows the end"));
  std::string behind_a_gap;
  for (int i = 1; i < 40; ++i) behind_a_gap += piece_on_lane(i, std::string(8000, 'x'));
  EXPECT_THAT(lane(behind_a_gap), Refuses("too many bytes wait"));

  const auto parity = [](const std::string& digits) {
    return [digits] {
      RepairReceiver receiver{repair_to_server};
      receiver.receive_lane(0, piece_on_lane(1, "long enough"));
      receiver.receive_parity(from_hex(digits));
    };
  };
  EXPECT_THAT(parity("00"), Refuses("cut short"));
  EXPECT_THAT(parity("008001010000"), Refuses("malformed"));
  EXPECT_THAT(parity("000011010000"), Refuses("malformed"));
  EXPECT_THAT(parity("000001030000"), Refuses("shorter than one of its pieces"));
  EXPECT_THAT(parity("00000101ffff"), Refuses("does not match"));
}

}  // namespace
}  // namespace tickwire::detail
