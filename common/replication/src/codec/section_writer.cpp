#include "replication/codec/section_writer.hpp"

#include "codec/compact_writer.hpp"
#include "codec/message_writer.hpp"

namespace tickwire::detail {

std::unique_ptr<SectionWriter> SectionWriter::make(Format format, std::span<std::uint64_t> tally) {
  if (format == Format::compact) return std::make_unique<CompactWriter>(tally);
  return std::make_unique<MessageWriter>(format == Format::packed, tally);
}

void SectionWriter::share(std::string_view bytes) {
  if (bytes.empty()) return;
  auto shared = std::make_shared<SharedFrames>();
  shared->weight = shared->frames.emplace_back(bytes).size();
  shared->ready = true;
  shared_.push_back(std::move(shared));
}

void SectionWriter::append_columns(const Sections& sections) {
  if (sections.bits != 0) append_bytes(sections);
  if (sections.shared.empty()) return;
  cut();
  shared_.insert(shared_.end(), sections.shared.begin(), sections.shared.end());
}

void SectionWriter::finish(Sections& out) {
  const auto [bytes, bits, aligned] = take();
  out.clear();
  if (shared_.empty() && bytes.size() < copy_limit_bytes) {
    out.bytes = bytes;
    out.bits = bits;
    out.aligned = aligned;
    return;
  }
  share(bytes);
  out.shared.swap(shared_);
}

}  // namespace tickwire::detail
