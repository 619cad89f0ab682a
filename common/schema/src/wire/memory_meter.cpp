#include "schema/wire/memory_meter.hpp"

#include <google/protobuf/arena.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message_lite.h>

#include <tuple>

namespace tickwire::detail {
namespace {

/// Gives a parser its bytes a little at a time, until its arena is full.
class MeteredInput final : public google::protobuf::io::CopyingInputStream {
 public:
  MeteredInput(std::string_view bytes, const google::protobuf::Arena& arena, std::size_t most)
      : left_(bytes), arena_(arena), most_(most) {}

  int Read(void* buffer, int size) override {
    if (arena_.SpaceAllocated() > most_) return -1;
    const std::size_t count =
        left_.copy(static_cast<char*>(buffer), static_cast<std::size_t>(size));
    left_.remove_prefix(count);
    return static_cast<int>(count);
  }

 private:
  std::string_view left_;
  const google::protobuf::Arena& arena_;
  std::size_t most_;
};

}  // namespace

MemoryLimit::MemoryLimit(std::size_t bytes) : bytes_(bytes) {
  if (bytes >> 20U == 0) {
    throw Error("a memory limit of " + std::to_string(bytes) + " bytes is less than 1 MiB");
  }
}

void MemoryLimit::refuse(std::string_view what) const {
  throw OverMemoryLimit(std::string(what) + " is too large for the memory limit of " +
                        std::to_string(bytes_ >> 20U) + " MiB; if you trust it, raise the limit");
}

// Two bytes can stand for a message of 150. Protobuf has no limit on that, but an arena counts.
void MemoryLimit::require_parsable(std::string_view bytes,
                                   const google::protobuf::MessageLite& message) const {
  if (bytes.size() <= harmless_bytes()) return;
  google::protobuf::Arena arena;
  MeteredInput input{bytes, arena, bytes_};
  google::protobuf::io::CopyingInputStreamAdaptor stream{&input};
  // Whether it is valid is for the real parse to say.
  std::ignore = message.New(&arena)->ParseFromZeroCopyStream(&stream);
  if (arena.SpaceAllocated() > bytes_) {
    refuse("what " + std::to_string(bytes.size()) + " bytes of " +
           std::string(message.GetTypeName()) + " stand for");
  }
}

std::size_t key_footprint(const Key& key) {
  if (key.kind() == Key::Kind::text) return key.text().size();
  if (key.kind() != Key::Kind::tuple) return 0;
  std::size_t bytes = 0;
  for (const Key& item : key.items()) bytes += sizeof item + key_footprint(item);
  return bytes;
}

}  // namespace tickwire::detail
