// The forms in which `info` prints, for recordings and for saves.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "schema/wire/wire_schema.hpp"
#include "tickwire/v1/recording.pb.h"

namespace tickwire::detail {

using InfoJson = nlohmann::ordered_json;
using RecordedSettings = google::protobuf::RepeatedPtrField<v1::RecordingHeader::Setting>;
using BytesByName = std::map<std::string, std::uint64_t>;

/// As everywhere in Tickwire's JSON, what a double cannot hold is a string.
InfoJson exact_json(std::uint64_t number);
InfoJson settings_json(const RecordedSettings& settings);
void print_info_object(const InfoJson& info);

std::string seed_and_settings_text(std::uint64_t seed, const RecordedSettings& settings);
void print_info_row(std::string_view label, const std::string& text);
void print_game_row(const WireSchema& schema);
/// A row for each name that has any bytes, the largest first.
void print_byte_shares(const BytesByName& components, const BytesByName& others = {});

}  // namespace tickwire::detail
