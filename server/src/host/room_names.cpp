#include "host/room_names.hpp"

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "admission/secrets.hpp"
#include "cli/printable.hpp"
#include "game/settings.hpp"
#include "net/percent.hpp"
#include "recording/file/recording_output.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t longest_room_name = 64;
constexpr const char* room_placeholder = "{room}";

// The folders that are missing are made as a room opens, inside the nearest one that is there.
void require_writable_folder(const std::string& pattern) {
  namespace fs = std::filesystem;
  fs::path folder = fs::absolute(pattern.substr(0, pattern.find(room_placeholder)) + "x");
  std::error_code error;
  do folder = folder.parent_path();
  while (!fs::exists(folder, error) && folder.has_relative_path());
  if (!fs::is_directory(folder, error)) {
    throw Error(pattern + ": cannot write there, because " + folder.string() + " is not a folder");
  }
  if (access(folder.c_str(), W_OK | X_OK) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  throw Error(pattern + ": cannot write in " + folder.string() + ": " + cause);
}

}  // namespace

void check_room_name(std::string_view name) {
  if (!name.empty() && name.size() <= longest_room_name && printable(name) == name) return;
  throw OptionError(
      fmt::format("{} is no name for a room, which has from 1 to {} bytes of "
                  "printable UTF-8",
                  quote(name), longest_room_name));
}

void check_room_pattern(const RoomOptions& pattern) {
  for (const std::string& file : {pattern.record, pattern.save}) {
    if (file.empty()) continue;
    if (file.find(room_placeholder) == std::string::npos) {
      throw OptionError(file + ": many rooms cannot share one file; put {room} in its name");
    }
    const std::filesystem::path name = std::filesystem::path(file).filename();
    if (name.empty() || name == "." || name == "..") {
      throw OptionError(file + ": this names a folder; name a file in it");
    }
    require_writable_folder(file);
  }
}

RoomOptions without_own_scene(RoomOptions pattern) {
  if (pattern.scene.find(room_placeholder) != std::string::npos) pattern.scene.clear();
  return pattern;
}

RoomOptions options_from_pattern(RoomOptions pattern, std::string_view name) {
  pattern.name = name;
  if (!pattern.seed) return pattern;
  const std::string hash = hash_secret(fmt::format("{} {}", *pattern.seed, name));
  std::uint64_t seed = 0;
  for (const char byte : hash.substr(0, sizeof seed)) {
    seed = (seed << 8U) | static_cast<unsigned char>(byte);
  }
  pattern.seed = seed;
  return pattern;
}

RoomOptions with_file_names(RoomOptions options) {
  for (std::string* file : {&options.scene, &options.record, &options.save}) {
    boost::replace_all(*file, room_placeholder, percent_encoded(options.name));
  }
  return options;
}

RoomOptions with_files_prepared(RoomOptions options) {
  for (const std::filesystem::path file : {options.record, options.save}) {
    std::error_code error;
    if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), error);
    if (error) throw Error(file.string() + ": cannot make its folder: " + error.message());
  }
  if (!options.record.empty() && !options.overwrite) {
    options.record = next_free_name(options.record).string();
  }
  return options;
}

}  // namespace tickwire::detail
