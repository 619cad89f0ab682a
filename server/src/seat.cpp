#include "seat.hpp"

#include <algorithm>

#include "proto_output.hpp"
#include "tickwire/v1/tick.pb.h"

namespace tickwire::detail {

void Seat::answer(std::uint64_t sequence, const std::string* rejection) {
  acked = sequence;
  if (rejection == nullptr) return;
  if (rejections.size() == command_window) rejections.pop_front();
  rejections.push_back({sequence, *rejection});
}

void Seat::confirm(std::uint64_t sequence) {
  while (!rejections.empty() && rejections.front().sequence <= sequence) rejections.pop_front();
}

void Seat::put_news(std::string& out, bool snapshot) {
  if (snapshot) told_acked = 0;
  if (acked != told_acked || (snapshot && player)) {
    put_number(out, v1::Tick::kAckedFieldNumber, acked);
    const auto untold =
        std::ranges::upper_bound(rejections, told_acked, {}, &ChangeLog::Rejection::sequence);
    std::for_each(untold, rejections.end(), [&](const ChangeLog::Rejection& rejection) {
      put_nested(out, v1::Tick::kRejectedFieldNumber, [&] {
        put_number(out, v1::Rejection::kSequenceFieldNumber, rejection.sequence);
        put_bytes(out, v1::Rejection::kReasonFieldNumber, rejection.reason);
      });
    });
  }
  if (me != told_me || (snapshot && player)) put_number(out, v1::Tick::kMeFieldNumber, me.value());
  told_acked = acked;
  told_me = me;
}

}  // namespace tickwire::detail
