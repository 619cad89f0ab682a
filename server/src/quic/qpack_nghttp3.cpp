#include <nghttp3/nghttp3.h>

#include <array>
#include <memory>
#include <new>

#include "quic/qpack.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t most_header_fields = 128;

template <class T, class... Arguments>
std::shared_ptr<T> make_nghttp3(int (*make)(T**, Arguments...), void (*release)(T*),
                                std::type_identity_t<Arguments>... arguments) {
  T* made = nullptr;
  if (make(&made, arguments...) != 0) throw std::bad_alloc();
  return {made, release};
}

std::string text_of(const nghttp3_rcbuf* buffer) {
  const nghttp3_vec bytes = nghttp3_rcbuf_get_buf(buffer);
  return {bytes.base, bytes.base + bytes.len};
}

// nghttp3 only reads it.
std::uint8_t* nghttp3_bytes(std::string_view text) {
  return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
}

}  // namespace

HeaderFields decode_header_fields(std::string_view block) {
  const nghttp3_mem* memory = nghttp3_mem_default();
  const auto decoder =
      make_nghttp3(nghttp3_qpack_decoder_new, nghttp3_qpack_decoder_del, 0, 0, memory);
  const auto stream =
      make_nghttp3(nghttp3_qpack_stream_context_new, nghttp3_qpack_stream_context_del, 0, memory);
  HeaderFields fields;
  while (fields.size() <= most_header_fields) {
    nghttp3_qpack_nv field{};
    std::uint8_t flags = 0;
    const nghttp3_ssize read = nghttp3_qpack_decoder_read_request(
        decoder.get(), stream.get(), &field, &flags, nghttp3_bytes(block), block.size(), 1);
    if (read >= 0 && (flags & NGHTTP3_QPACK_DECODE_FLAG_FINAL) != 0) return fields;
    if (read < 0 || (flags & NGHTTP3_QPACK_DECODE_FLAG_EMIT) == 0) {
      throw Error("the HTTP/3 request's header is malformed");
    }
    block.remove_prefix(static_cast<std::size_t>(read));
    fields.emplace_back(text_of(field.name), text_of(field.value));
    nghttp3_rcbuf_decref(field.name);
    nghttp3_rcbuf_decref(field.value);
  }
  throw Error("the HTTP/3 request has more than 128 header fields");
}

std::string encode_header_fields(const HeaderFields& fields) {
  const nghttp3_mem* memory = nghttp3_mem_default();
  const auto encoder =
      make_nghttp3(nghttp3_qpack_encoder_new, nghttp3_qpack_encoder_del, 0, memory);
  std::vector<nghttp3_nv> list;
  list.reserve(fields.size());
  for (const auto& [name, value] : fields) {
    list.push_back({nghttp3_bytes(name), nghttp3_bytes(value), name.size(), value.size(), 0});
  }
  // The block's prefix, its fields, and changes to the table, of which there are none.
  std::array<nghttp3_buf, 3> parts{};
  const int status = nghttp3_qpack_encoder_encode(encoder.get(), parts.data(), &parts[1], &parts[2],
                                                  0, list.data(), list.size());
  std::string block;
  for (nghttp3_buf& part : parts) {
    block.append(part.pos, part.last);
    nghttp3_buf_free(&part, memory);
  }
  if (status != 0) throw std::bad_alloc();
  return block;
}

}  // namespace tickwire::detail
