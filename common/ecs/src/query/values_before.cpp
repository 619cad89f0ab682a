#include "query/values_before.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace tickwire::detail {
namespace {

void destroy_copies(const ComponentType& type, std::byte* values, std::size_t count) {
  for (std::size_t i = 0; !type.trivial && i < count; ++i) type.destroy(values + i * type.size);
}

void make_copies(const ComponentType& type, std::byte* to, const std::byte* from,
                 std::size_t count) {
  if (type.trivial) return void(std::memcpy(to, from, count * type.size));
  std::size_t made = 0;
  try {
    for (; made < count; ++made) type.copy(to + made * type.size, from + made * type.size);
  } catch (...) {
    destroy_copies(type, to, made);
    throw;
  }
}

}  // namespace

void ValuesBefore::put_in_place(Pool& pool, const ComponentType& type) {
  if (pool.size() == 0 || has(&pool)) return;
  if (used_ == copies_.size()) copies_.emplace_back();
  Copy& copy = copies_[used_];
  if (copy.bytes < pool.size() * type.size || copy.memory.get_deleter().align < type.align) {
    const std::size_t bytes = pool.capacity() * type.size;
    copy.memory = {static_cast<std::byte*>(::operator new(bytes, std::align_val_t{type.align})),
                   Free{type.align}};
    copy.bytes = bytes;
  }
  make_copies(type, copy.memory.get(), pool.values(), pool.size());
  copy.pool = &pool;
  copy.real = pool.show_values(copy.memory.get());
  ++used_;
}

void ValuesBefore::withdraw() {
  for (const Copy& copy : std::span(copies_).first(std::exchange(used_, 0))) {
    destroy_copies(copy.pool->type(), copy.pool->show_values(copy.real), copy.pool->size());
  }
}

bool ValuesBefore::has(const Pool* pool) const {
  return std::ranges::count(std::span(copies_).first(used_), pool, &Copy::pool) != 0;
}

void* ValuesBefore::copy_of(const Pool& pool, const void* value) const {
  const Copy& copy = *std::ranges::find(copies_, &pool, &Copy::pool);
  return copy.memory.get() + (static_cast<const std::byte*>(value) - copy.real);
}

}  // namespace tickwire::detail
