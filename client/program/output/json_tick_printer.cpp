#include "output/standard_output.hpp"
#include "output/tick_printer.hpp"
#include "replication/state/state_json.hpp"

namespace tickwire::detail {
namespace {

class JsonTickPrinter : public TickPrinter {
 public:
  explicit JsonTickPrinter(EntityId only) : only_(only) {}

  void say(std::string_view /*line*/) override {}
  void print(const WireState& state, const ChangeLog& log, const TickRemarks& remarks) override {
    line_.clear();
    append_tick_json(state, log, line_, only_);
    line_.insert(line_.size() - 1, remarks.members);
    write_output(line_ += '\n');
  }
  void finish(const WireState& /*state*/) override {}

 private:
  EntityId only_;
  std::string line_;
};

}  // namespace

std::unique_ptr<TickPrinter> json_tick_printer(EntityId only) {
  return std::make_unique<JsonTickPrinter>(only);
}

}  // namespace tickwire::detail
