// Lanes and parities into the receiver of a repaired stream. Field 1 is a parity, and any other is
// the next bytes of the lane with its number.
#include "fields.hpp"
#include "net/repair/repair_receiver.hpp"
#include "net/repair/repair_sender.hpp"
#include "target.hpp"
#include "tickwire/error.hpp"

namespace tickwire::fuzz {
namespace {

constexpr int parity_field = 1;

// Nothing if the input is refused.
std::optional<std::string> repaired_stream(const Fields& steps, std::size_t most_at_once) {
  detail::RepairReceiver receiver{detail::repair_to_server};
  try {
    for (const Field& step : steps) {
      if (step.number == parity_field) receiver.receive_parity(step.bytes);
      for (std::size_t at = 0; step.number != parity_field && at < step.bytes.size();
           at += most_at_once) {
        receiver.receive_lane(step.number, std::string_view(step.bytes).substr(at, most_at_once));
      }
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::string(receiver.ready());
}

bool run_repair_decoder(std::string_view input) {
  const std::optional<Fields> steps = split_fields(input);
  if (!steps) return false;
  const std::optional<std::string> stream = repaired_stream(*steps, input.size());
  require(stream == repaired_stream(*steps, 7), "where a lane is cut changed the stream");
  return stream.has_value();
}

// A real sender's packets, of which every fifth is lost.
std::vector<std::string> repair_decoder_seeds() {
  std::vector<std::string> seeds;
  for (const std::size_t size : {3, 60, 1300}) {
    detail::RepairSender sender{detail::repair_to_server};
    sender.note_reverse_loss({});
    std::string& seed = seeds.emplace_back();
    for (int batch = 0, count = 0; seed.size() < 3000 && batch < 40; ++batch) {
      sender.write(std::string(size + batch % 3, static_cast<char>(batch)), {});
      while (const auto packet = sender.next({})) {
        if (++count % 5 == 2) continue;
        seed += field(2 + count % 3, packet->piece);
        for (const std::string& parity : packet->parities) seed += field(parity_field, parity);
      }
    }
  }
  return seeds;
}

}  // namespace

const Target repair_decoder{"repair_decoder", run_repair_decoder, repair_decoder_seeds};

}  // namespace tickwire::fuzz
