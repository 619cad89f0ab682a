#pragma once

#include "replication/send/routes.hpp"
#include "replication/send/row_scanner.hpp"

namespace tickwire::detail {

/// Reads the rows of a channel from the registry's components.
class RegistryRows final : public RowSource {
 public:
  explicit RegistryRows(const Routes& routes) : routes_(routes) {}

  void read(const Channel& channel, const Table& table, std::span<const Slot> slots,
            std::int64_t* lanes) const override;
  std::string_view rest(const Channel& channel, const Table& table, Slot slot,
                        std::string& scratch) const override;

 private:
  const Routes& routes_;
};

}  // namespace tickwire::detail
