// The C library, as these tests use it from C++.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <memory>
#include <string>
#include <tickwire/simulation.hpp>
#include <vector>

#include "game.h"

namespace tickwire::test {

/// What tw_game_open starts, as if this program were a module.
inline Simulation module_simulation{Schema{"none"}};

inline tw_status succeeded(tw_status status) {
  if (status < 0) throw Error(tw_error());
  return status;
}

MATCHER_P2(FailsWith, status, text, "") {
  *result_listener << "the last error is: " << tw_error();
  return arg == status && std::string_view(tw_error()).find(text) != std::string_view::npos;
}

inline tw_value json_value(const char* text) { return {.kind = TW_JSON, .text = text}; }

template <class Row>
tw_layout layout_of(const std::vector<tw_field>& fields) {
  return {sizeof(tw_layout), sizeof(Row), fields.data(), fields.size(), sizeof(tw_field)};
}

class CMirror {
 public:
  explicit CMirror(tw_mirror* mirror) : mirror_(mirror, tw_close) {}
  static CMirror open(const std::string& file, const char* player = nullptr) {
    const tw_options options{.size = sizeof options, .name = player};
    tw_mirror* mirror = nullptr;
    succeeded(tw_open_replay(file.c_str(), &options, &mirror));
    return CMirror(mirror);
  }

  operator tw_mirror*() const { return mirror_.get(); }

  tw_info info() const {
    tw_info info{.size = sizeof info};
    succeeded(tw_get_info(*this, &info));
    return info;
  }

  template <class Row>
  tw_column* column(const char* component, const std::vector<tw_field>& fields,
                    std::uint32_t flags = 0) const {
    const tw_layout layout = layout_of<Row>(fields);
    tw_column* column = nullptr;
    succeeded(tw_column_open(*this, component, &layout, flags, &column));
    return column;
  }

  std::uint64_t send(const char* command, const std::string& json) const {
    const tw_value value = json_value(json.c_str());
    std::uint64_t number = 0;
    succeeded(tw_send(*this, command, &value, &number));
    return number;
  }

 private:
  std::unique_ptr<tw_mirror, tw_status (*)(tw_mirror*)> mirror_;
};

template <class Row>
std::map<EntityId, Row> rows_of(tw_column* column) {
  std::size_t count = 0;
  succeeded(tw_column_read(column, nullptr, nullptr, 0, &count));
  std::vector<tw_entity> ids(count);
  std::vector<Row> rows(count);
  succeeded(tw_column_read(column, ids.data(), rows.data(), count, &count));
  std::map<EntityId, Row> by_id;
  for (std::size_t i = 0; i < count; ++i)
    EXPECT_TRUE(by_id.emplace(EntityId(ids[i]), rows[i]).second);
  return by_id;
}

class CGame {
 public:
  explicit CGame(Simulation simulation, std::uint64_t seed = 1) : game_(nullptr, tw_game_close) {
    module_simulation = std::move(simulation);
    const tw_game_options options{.size = sizeof options, .seed = seed};
    tw_game* game = nullptr;
    succeeded(tw_game_open(&options, &game));
    game_.reset(game);
  }

  operator tw_game*() const { return game_.get(); }
  void tick() const { succeeded(tw_game_tick(*this, 0)); }

  CMirror join(const char* name, tw_network network = {}) const {
    const tw_options options{.size = sizeof options, .name = name};
    network.size = sizeof network;
    tw_mirror* mirror = nullptr;
    succeeded(tw_game_join(*this, &options, &network, &mirror));
    return CMirror(mirror);
  }

 private:
  std::unique_ptr<tw_game, tw_status (*)(tw_game*)> game_;
};

}  // namespace tickwire::test
