// What a fuzz target is, and the nine that there are.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire::fuzz {

/// What every reader is given: so little that a small input can reach it.
inline constexpr std::size_t memory_limit = std::size_t{2} << 20U;

struct Target {
  std::string_view name;
  /// Returns whether the input was accepted whole. Any exception is a finding.
  bool (*run)(std::string_view input);
  /// Inputs that are accepted whole.
  std::vector<std::string> (*seeds)();
  /// Inputs are text or bits. Otherwise they are steps: the fields of a protobuf message, whose
  /// numbers say what to do with them.
  bool flat = false;
};

extern const Target client_messages;
extern const Target server_stream;
extern const Target column_codec;
extern const Target compact_tick;
extern const Target recordings;
extern const Target saves;
extern const Target scenes;
extern const Target repair_decoder;
extern const Target http3_request;

/// Ends the process with a finding, unless `holds`.
void require(bool holds, std::string_view otherwise);
/// Replaces a file that lasts as long as the process, and returns its path.
std::string write_scratch_file(std::string_view name, std::string_view bytes);
/// A path beside those, at which there is no file.
std::string free_scratch_path(std::string_view name);

}  // namespace tickwire::fuzz
