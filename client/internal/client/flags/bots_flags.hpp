#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "cli/command_line.hpp"
#include "tickwire/bots.hpp"

namespace tickwire::detail {

/// The command line that `tickwire-client bots` and a game's own bots share.
class BotsFlags {
 public:
  using Runner = std::function<BotsReport(std::string_view address, const BotsOptions&)>;

  explicit BotsFlags(BotsOptions defaults = {});

  /// The flags refer to this object.
  void add_to(Command& command);
  /// For the flags that only some bots have.
  BotsOptions& options() { return options_; }

  /// Runs the bots until their time is over or Ctrl-C, and gives `write` the report. Then it throws
  /// if the run failed.
  void play(const Runner& run, const std::function<void(std::string_view)>& write) const;

 private:
  BotsOptions options_;
  ClientOptions client_;
  std::string address_;
  bool json_ = false;
  std::uint64_t latency_ms_;
  std::string name_ = "bot";
  std::string auth_key_;
};

}  // namespace tickwire::detail
