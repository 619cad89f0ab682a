// arena-client: plays arena in a terminal.
#include <chrono>
#include <iostream>
#include <map>
#include <thread>

#include "screen.hpp"
#include "terminal.hpp"

namespace arena {
namespace {

using Clock = std::chrono::steady_clock;

// A terminal does not say when a key is let go, so an archer walks until it is told otherwise.
const std::map<char, Move> walking_keys{{'w', {0, -1}}, {'a', {-1, 0}},  {'s', {0, 1}},
                                        {'d', {1, 0}},  {'q', {-1, -1}}, {'e', {1, -1}},
                                        {'z', {-1, 1}}, {'c', {1, 1}},   {'x', {0, 0}}};
const std::map<char, Body> shooting_keys{
    {'i', {0, -1}}, {'j', {-1, 0}}, {'k', {0, 1}}, {'l', {1, 0}}};

/// Returns why it ended.
tickwire::CloseReason play(const std::string& name, const std::string& address) {
  Terminal terminal;
  tickwire::Client client{schema(), address, {.name = name}};
  Screen screen{client};
  constexpr std::chrono::milliseconds frame{16};
  Move heading{0, 0};

  for (auto next = Clock::now(); client.poll(); std::this_thread::sleep_until(next)) {
    const auto me = client.state() == tickwire::ClientState::connected ? screen.me() : std::nullopt;
    for (const char key : terminal.keys()) {
      if (walking_keys.contains(key)) heading = walking_keys.at(key);
      if (!me) continue;
      if (shooting_keys.contains(key)) client.send(Shoot{angle_to({}, shooting_keys.at(key))});
      if (const auto enemy = key == ' ' ? screen.nearest_enemy() : std::nullopt) {
        client.send(Shoot{angle_to(*me, *enemy)});
      }
    }
    if (!me) heading = {0, 0};
    client.send(heading);
    terminal.show(screen.draw());
    if (terminal.interrupted()) client.leave();
    next = std::max(next + frame, Clock::now());
  }
  return *client.close_reason();
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) {
  if (argc < 2 || argc > 3 || *argv[1] == '-' || *argv[1] == '\0') {
    const bool asked = argc == 2 && std::string_view(argv[1]) == "--help";
    (asked ? std::cout : std::cerr) << "Usage: arena-client NAME [ADDRESS]\n"
                                       "Joins `tickwire-server run arena`, by default at "
                                       "127.0.0.1:7777.\n";
    return asked ? 0 : 2;
  }
  try {
    using tickwire::CloseCode;
    const auto [code, text, cause] = arena::play(argv[1], argc == 3 ? argv[2] : "127.0.0.1:7777");
    if (code == CloseCode::left) return 0;
    const bool clean = code == CloseCode::finished || code == CloseCode::stopped;
    (clean ? std::cout : std::cerr) << arena::printable(text) << '\n';
    return clean ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "arena-client: " << arena::printable(error.what()) << '\n';
    return 1;
  }
}
