#include "host/room_names.hpp"

#include <spdlog/fmt/fmt.h>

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
    if (file.empty() || file.find(room_placeholder) != std::string::npos) continue;
    throw OptionError(file + ": many rooms cannot share one file; put {room} in its name");
  }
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
