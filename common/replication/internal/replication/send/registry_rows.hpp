#pragma once

#include <array>
#include <string>

#include "replication/send/delta_encoder.hpp"
#include "replication/send/routes.hpp"

namespace tickwire::detail {

/// Reads the rows of a channel from the registry's components.
class RegistryRows final : public RowSource {
 public:
  explicit RegistryRows(const Routes& routes) : routes_(routes) {}

  void read(const Channel& channel, const Table& table, std::span<const Slot> slots,
            std::int64_t* lanes) override;
  std::string_view rest(std::size_t row) override;

 private:
  const Routes& routes_;
  const Encoder* encoder_ = nullptr;
  std::array<const void*, batch_rows> objects_{};
  std::string rest_;
};

}  // namespace tickwire::detail
