#include "tickwire/detail/sparse_index.hpp"

#include <algorithm>

#include "tickwire/detail/footprint.hpp"

namespace tickwire::detail {

SparseIndex::~SparseIndex() {
  for (const std::uint32_t* page : pages_) delete[] page;
}

void SparseIndex::add_entry(std::uint32_t index, std::size_t pool_size) {
  const std::uint32_t page = index >> page_bits;
  if (page == 0 || index / 16 <= pool_size) {
    flat_.resize(std::size_t{page + 1} << page_bits);
    const auto covered =
        std::min<std::size_t>(pages_.size(), std::max(page + 1, first_page_) - first_page_);
    for (std::size_t i = 0; i < covered; ++i) {
      if (pages_[i] == nullptr) continue;
      std::copy_n(pages_[i], page_mask + 1, &flat_[(first_page_ + i) << page_bits]);
      delete[] pages_[i];
    }
    pages_.erase(pages_.begin(), pages_.begin() + static_cast<std::ptrdiff_t>(covered));
    first_page_ += static_cast<std::uint32_t>(covered);
    return;
  }
  // The table spans only the pages in use, so a pool of one entity is small wherever that is.
  if (pages_.empty()) first_page_ = page;
  if (page < first_page_) {
    pages_.insert(pages_.begin(), first_page_ - page, nullptr);
    first_page_ = page;
  }
  if (page - first_page_ >= pages_.size()) pages_.resize(page - first_page_ + 1);
  pages_[page - first_page_] = new std::uint32_t[page_mask + 1]();
}

std::size_t SparseIndex::footprint() const {
  static_assert(pool_page_footprint == sizeof(std::uint32_t) << page_bits);
  std::size_t bytes = flat_.size() * sizeof(std::uint32_t) + pages_.capacity() * sizeof(void*);
  for (const std::uint32_t* page : pages_) bytes += page ? pool_page_footprint : 0;
  return bytes;
}

}  // namespace tickwire::detail
