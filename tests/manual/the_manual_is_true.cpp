#include <gtest/gtest.h>

#include <cctype>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

const fs::path root = TICKWIRE_SOURCE_DIR;

std::string without_spaces(const fs::path& file) {
  std::ifstream in(file);
  return {std::istream_iterator<char>(in), {}};
}

std::vector<std::string> all_between(const std::string& text, const std::string& open,
                                     const std::string& close) {
  std::vector<std::string> found;
  for (auto at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
    at += open.size();
    found.push_back(text.substr(at, text.find(close, at) - at));
  }
  return found;
}

std::set<std::string> anchors_of(const fs::path& page) {
  std::set<std::string> anchors;
  std::ifstream in(page);
  for (std::string line; std::getline(in, line);) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ' || letter == '-') anchor += '-';
      if (std::isalnum(letter) != 0) anchor += static_cast<char>(std::tolower(letter));
    }
    anchors.insert(anchor);
  }
  return anchors;
}

TEST(TheManual, ShowsOnlyCodeThatIsTested) {
  std::string tested = without_spaces(root / "tests/manual/the_manual_runs.cpp") +
                       without_spaces(root / "tests/manual/a_first_test_is_ten_lines.cpp") +
                       without_spaces(root / "tests/manual/a_fast_game_is_built_in_steps.cpp") +
                       without_spaces(root / "tests/manual/a_battle_runs_on_all_cores.cpp");
  for (const auto& file : fs::directory_iterator(root / "examples/eights")) {
    if (file.is_regular_file()) tested += without_spaces(file);
  }
  for (const char* page : {"docs/cores.md", "docs/fast-games.md", "docs/players.md",
                           "docs/testing.md", "docs/tutorial.md"}) {
    const auto blocks = all_between(without_spaces(root / page), "```cpp", "```");
    EXPECT_FALSE(blocks.empty()) << page;
    for (const std::string& code : blocks) {
      EXPECT_NE(tested.find(code), std::string::npos) << page << ": " << code;
    }
  }
}

TEST(TheManual, ShowsOnlyCAndCsharpThatIsTested) {
  const std::string tested = without_spaces(root / "examples/arena/c/archer.c") +
                             without_spaces(root / "examples/arena/csharp/Program.cs") +
                             without_spaces(root / "tests/client/dotnet/ArenaBehaviour.cs") +
                             without_spaces(root / "tests/client/dotnet/ArenaNode.cs");
  for (const std::string language : {"c", "csharp"}) {
    const auto blocks =
        all_between(without_spaces(root / "docs" / (language + ".md")), "```" + language, "```");
    EXPECT_GE(blocks.size(), 4U) << language;
    for (const std::string& code : blocks) EXPECT_NE(tested.find(code), std::string::npos) << code;
  }
}

TEST(TheManual, EveryLinkLeadsSomewhere) {
  std::vector<fs::path> pages{root / "README.md", root / "examples/README.md",
                              root / "examples/arena/README.md", root / "examples/duel/README.md"};
  for (const auto& file : fs::directory_iterator(root / "docs")) {
    if (file.path().extension() == ".md") pages.push_back(file);
  }
  int links = 0;
  for (const fs::path& page : pages) {
    std::string prose = without_spaces(page);
    for (const std::string& code : all_between(prose, "```cpp", "```")) {
      prose.erase(prose.find(code), code.size());
    }
    for (const std::string& link : all_between(prose, "](", ")")) {
      if (link.starts_with("https://")) continue;
      ++links;
      const std::size_t hash = link.find('#');
      const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      EXPECT_TRUE(fs::exists(target)) << page << ": " << link;
      if (hash == std::string::npos) continue;
      EXPECT_TRUE(anchors_of(target).contains(link.substr(hash + 1))) << page << ": " << link;
    }
  }
  EXPECT_GT(links, 100);
}

}  // namespace
