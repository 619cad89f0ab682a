#include "programs.hpp"

#include <sstream>

namespace tickwire::test {
namespace {

Words server_words(Words arguments, const std::string& listen) {
  arguments.insert(arguments.begin(), {TICKWIRE_SERVER, "run"});
  arguments.insert(arguments.end(), {"--listen", listen, "--http", "off"});
  return arguments;
}

}  // namespace

Words client(Words arguments) {
  arguments.insert(arguments.begin(), TICKWIRE_CLIENT);
  return arguments;
}

StockServer::StockServer(Words arguments, const std::string& listen)
    : process(server_words(std::move(arguments), listen)), address(process.read_address()) {}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream{text};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<Json> json_lines(const std::string& text) {
  std::vector<Json> lines;
  for (const std::string& line : lines_of(text)) lines.push_back(Json::parse(line));
  return lines;
}

testing::AssertionResult failed_with(const Finished& program, int status,
                                     const std::string& cause) {
  const bool fits = program.status == status && lines_of(program.err).size() == 1 &&
                    program.err.find(cause) != std::string::npos;
  return testing::AssertionResult{fits} << "status " << program.status
                                        << ", stderr: " << program.err;
}

PrintedWorld PrintedWorld::of_state(const std::string& text) {
  PrintedWorld world;
  world.apply({{"created", Json::parse(text).at("entities")}});
  return world;
}

void PrintedWorld::apply(const Json& line) {
  for (const char* list : {"removed", "hidden"}) {
    for (const Json& id : line.value(list, Json::array())) EXPECT_EQ(entities.erase(id), 1) << line;
  }
  for (const Json& entity : line.value("created", Json::array())) {
    EXPECT_TRUE(entities.emplace(entity.at("id"), entity).second) << line;
  }
  for (const Json& change : line.value("changed", Json::array())) {
    Json& components = entities.at(change.at("id"))["components"];
    const Json changed = change.value("components", Json::object());
    for (const auto& [name, value] : changed.items()) {
      EXPECT_NE(components[name], value) << line;
      components[name] = value;
      if (value.is_null()) components.erase(name);
    }
  }
}

}  // namespace tickwire::test
