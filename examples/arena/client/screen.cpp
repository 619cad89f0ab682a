#include "screen.hpp"

#include <numbers>
#include <sstream>
#include <vector>

namespace arena {
namespace {

using tickwire::ConstEntity;

// A character is twice as tall as it is wide, so a tile takes two.
constexpr int columns = 2 * field_width;
constexpr std::string_view end_of_line = "\033[0m\033[K\n";

struct Cell {
  char glyph = ' ';
  /// The parameters of an ANSI colour sequence.
  std::string_view style;
};

Cell ground(Tile tile, bool lit) {
  if (tile == Tile::wall) return {'#', lit ? "37" : "90"};
  if (tile == Tile::bush) return {'"', lit ? "32" : "90"};
  if (tile == Tile::hill) return {'^', lit ? "33" : "90"};
  return {lit ? '.' : ' ', "90"};
}

char arrow_glyph(double angle) { return "-\\|/"[std::lround(angle / (std::numbers::pi / 4)) & 3]; }

std::string gauge(char mark, int count, int most) {
  std::string text(static_cast<std::size_t>(std::clamp(count, 0, most)), mark);
  text.resize(static_cast<std::size_t>(most), '.');
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(plain, [](char c) { return c < ' ' || c > '~'; }, '?');
  return plain;
}

Screen::Screen(tickwire::Client& client) : client_(client) {
  view_.on_event([this](const Hit& hit) {
    last_hit_ = hit.target;
    last_hit_at_ = view_.time();
  });
  view_.on_event([this](const Kill& kill) { news_ = kill.archer + " shot " + kill.victim; });
  view_.on_event([this](const RoundOver& over) {
    news_ = "Round " + std::to_string(over.round) + " ended: red " + std::to_string(over.red) +
            ", blue " + std::to_string(over.blue);
  });
}

std::optional<Body> Screen::me() const {
  const auto self = view_.entity();
  return self && self->has<Body>() ? std::optional(self->get<Body>()) : std::nullopt;
}

std::optional<Body> Screen::nearest_enemy() const {
  const std::optional<Body> from = me();
  std::optional<Body> nearest;
  view_.registry().each([&](const Archer& archer, const Body& body) {
    if (!from || archer.side == view_.entity()->get<Archer>().side) return;
    if (!nearest || distance_squared(*from, body) < distance_squared(*from, *nearest))
      nearest = body;
  });
  return nearest;
}

std::string Screen::draw() const {
  if (client_.state() == tickwire::ClientState::connecting) return "Connecting...";
  return draw_field() + draw_status();
}

std::string Screen::draw_field() const {
  const tickwire::Registry& registry = view_.registry();
  const auto self = view_.entity();
  const Archer* own = self ? self->try_get<Archer>() : nullptr;
  std::vector<Body> eyes;
  registry.each([&](const Archer& archer, const Body& body) {
    if (own && archer.side == own->side) eyes.push_back(body);
  });

  std::array<std::array<Cell, columns>, field_height> cells;
  const auto put = [&](const Body& at, Cell cell) {
    if (!(at.x >= 0 && at.x < field_width && at.y >= 0 && at.y < field_height)) return;
    cells[static_cast<std::size_t>(at.y)][static_cast<std::size_t>(2 * at.x)] = cell;
  };
  for (int row = 0; row < field_height; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Body spot{(column + 0.5) / 2, row + 0.5};
      const auto sees = [&](const Body& eye) { return in_sight(eye, spot); };
      put(spot, ground(tile_at(spot.x, spot.y), std::ranges::any_of(eyes, sees)));
    }
  }

  const auto flashes = [&](ConstEntity entity) {
    return entity.id() == last_hit_ && view_.time() - last_hit_at_ < 10;
  };
  registry.each([&](const Arrow& arrow, const Body& body) {
    put(body, {arrow_glyph(arrow.angle), arrow.side == Side::red ? "1;91" : "1;96"});
  });
  registry.each([&](ConstEntity entity, const Archer& archer, const Body& body) {
    const std::string_view colours = archer.side == Side::red ? "1;97;41" : "1;97;44";
    const char health = static_cast<char>('0' + std::clamp(archer.health, 0, 9));
    if (entity != self) put(body, {health, flashes(entity) ? "7" : colours});
  });
  if (const auto body = me(); body && own) {
    put(*body, {'@', flashes(*self) ? "7" : own->side == Side::red ? "1;93;41" : "1;93;44"});
  }

  std::string text;
  for (const auto& row : cells) {
    std::string_view style;
    for (const Cell& cell : row) {
      if (cell.style != style) text.append("\033[0;").append(style = cell.style).append("m");
      text += cell.glyph;
    }
    text += end_of_line;
  }
  return text;
}

std::string Screen::draw_status() const {
  std::ostringstream out;
  if (const Match* match = client_.registry().global().try_get<Match>()) {
    const double ticks = static_cast<double>(match->ends_at) - static_cast<double>(client_.tick());
    out << "Round " << match->round << "   red " << match->red << " : " << match->blue << " blue   "
        << std::ceil(ticks / client_.tick_rate()) << " s left";
  }
  out << "   ping " << client_.round_trip_time().count() / 1000 << " ms, "
      << client_.figures().corrections << " corrections" << end_of_line;
  if (const auto self = client_.entity(); self && self->has<Archer>()) {
    const Archer& archer = self->get<Archer>();
    out << "Health " << gauge('+', archer.health, full_health) << "   arrows "
        << gauge('|', self->get<Quiver>().arrows, full_quiver) << "   kills " << archer.kills
        << (me() ? "" : "   You have fallen, and will be back in a moment.");
  }
  const bool connected = client_.state() == tickwire::ClientState::connected;
  out << end_of_line << (connected ? printable(news_) : "Reconnecting...") << end_of_line
      << "Walk: arrows or wasd, qezc   Stop: x   Shoot: space (nearest), ijkl   Ctrl-C\033[J";
  return out.str();
}

}  // namespace arena
