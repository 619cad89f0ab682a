#include <map>
#include <utility>

#include "packets/packet_stream.hpp"

namespace tickwire::detail {
namespace {

class TcpStream final : public PacketStream {
 public:
  TcpStream(ReliableFlow& flow, Sink sink) : flow_(flow), sink_(std::move(sink)) {}

  void write(std::string_view bytes) override {
    do {
      std::string segment(bytes.substr(0, tcp_segment_bytes));
      const std::size_t size = segment.size();
      bytes.remove_prefix(size);
      flow_.send({.bytes = tcp_header_bytes + size,
                  .on_arrival = [this, number = sent_++,
                                 content = std::move(segment)](bool) { arrive(number, content); },
                  .on_acknowledged = [](bool) {}});
    } while (!bytes.empty());
  }

 private:
  void arrive(std::uint64_t number, const std::string& segment) {
    if (number >= delivered_) waiting_.emplace(number, segment);
    for (; waiting_.contains(delivered_); ++delivered_)
      sink_(waiting_.extract(delivered_).mapped());
  }

  ReliableFlow& flow_;
  Sink sink_;
  std::uint64_t sent_ = 0;
  std::uint64_t delivered_ = 0;
  std::map<std::uint64_t, std::string> waiting_;
};

}  // namespace

std::unique_ptr<PacketStream> make_tcp_stream(ReliableFlow& flow, PacketStream::Sink sink) {
  return std::make_unique<TcpStream>(flow, std::move(sink));
}

}  // namespace tickwire::detail
