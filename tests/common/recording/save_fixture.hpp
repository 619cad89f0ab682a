#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tickwire/save.hpp>

namespace saves {

using namespace tickwire;
using testing::ElementsAre;
using testing::HasSubstr;

struct Body {
  float x = 0;
  float mass = 0;
  bool operator==(const Body&) const = default;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, mass))

class Saves : public testing::Test {
 protected:
  Saves() {
    std::filesystem::create_directories(folder);
    schema.component<Body>("Body").precision(1);
    schema.component<std::string>("Text").server_only();
    schema.component<int>("int");
  }
  ~Saves() override { std::filesystem::remove_all(folder); }

  std::string contents() const {
    std::ostringstream bytes;
    bytes << std::ifstream{file, std::ios::binary}.rdbuf();
    return bytes.str();
  }

  void overwrite(const std::string& bytes) const { std::ofstream{file, std::ios::binary} << bytes; }

  template <class Action>
  static std::string error_of(const Action& action) {
    try {
      action();
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }

  std::string save_error() const {
    return error_of([&] { save_registry(original, schema, file); });
  }
  std::string load_error() {
    return error_of([&] { load_registry(loaded, schema, file); });
  }

  std::filesystem::path folder = std::filesystem::path{testing::TempDir()} /
                                 ("tickwire-saves-" + std::to_string(std::random_device{}()));
  std::filesystem::path file = folder / "world.save";
  Schema schema{"pond"};
  Registry original;
  Registry loaded;
};

}  // namespace saves
