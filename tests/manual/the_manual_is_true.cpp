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

std::vector<fs::path> pages() {
  std::vector<fs::path> found{root / "README.md", root / "examples/README.md",
                              root / "examples/arena/README.md", root / "examples/duel/README.md"};
  for (const auto& file : fs::recursive_directory_iterator(root / "docs")) {
    if (file.path().extension() == ".md") found.push_back(file);
  }
  return found;
}

/// Returns how many blocks of that language there are.
int expect_blocks_in(const std::string& language, const std::vector<fs::path>& folders) {
  std::string tested;
  for (const fs::path& folder : folders) {
    for (const auto& file : fs::directory_iterator(root / folder)) {
      if (file.is_regular_file()) tested += without_spaces(file);
    }
  }
  int blocks = 0;
  for (const fs::path& page : pages()) {
    std::ifstream in(page);
    const std::string text{std::istreambuf_iterator<char>(in), {}};
    for (std::string code : all_between(text, "```" + language + "\n", "```")) {
      ++blocks;
      std::erase_if(code, [](unsigned char letter) { return std::isspace(letter) != 0; });
      EXPECT_NE(tested.find(code), std::string::npos) << page << ": " << code;
    }
  }
  return blocks;
}

TEST(TheManual, ShowsOnlyCodeThatIsTested) {
  EXPECT_GE(expect_blocks_in("cpp", {"tests/manual", "examples/eights"}), 40);
  EXPECT_GE(expect_blocks_in("c", {"examples/arena/c"}), 4);
  EXPECT_GE(expect_blocks_in("csharp", {"examples/arena/csharp", "tests/client/dotnet"}), 4);
}

// The packages have the manual, the examples and the .proto files. Only contributors have the rest.
bool is_installed(const fs::path& file) {
  const fs::path top = *file.lexically_normal().lexically_relative(root).begin();
  return top == "docs" || top == "examples" || top == "proto" || top == "README.md";
}

TEST(TheManual, EveryLinkLeadsSomewhere) {
  int links = 0;
  for (const fs::path& page : pages()) {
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
      EXPECT_TRUE(is_installed(target) || page.parent_path().filename() == "contributing")
          << page << ": " << link;
      if (hash == std::string::npos) continue;
      EXPECT_TRUE(anchors_of(target).contains(link.substr(hash + 1))) << page << ": " << link;
    }
  }
  EXPECT_GT(links, 100);
}

}  // namespace
