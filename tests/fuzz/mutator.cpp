#include "mutator.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "fields.hpp"
#include "tickwire/random.hpp"

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

namespace tickwire::fuzz {
namespace {

class Mutator {
 public:
  Mutator(unsigned seed, std::size_t most_bytes) : random_(seed), most_bytes_(most_bytes) {}

  std::string mutate(const std::string& message) {
    auto fields = split_fields(message);
    if (!fields || fields->empty() || random_.chance(0.02)) {
      return mutate_bytes(message, message.size() + 16);
    }
    const auto chosen = pick(*fields);
    if (chosen->type == Field::Type::bytes && random_.chance(0.85)) {
      chosen->bytes = mutate(chosen->bytes);
    } else if (chosen->type != Field::Type::bytes && random_.chance(0.7)) {
      chosen->value = mutate_number(*chosen, *pick(*fields));
    } else {
      rearrange(*fields, chosen);
    }
    return join_fields(*fields);
  }

  // Goes down both by the same field numbers, so that the part is of a type that fits.
  std::string cross(std::string_view message, std::string_view other) {
    auto fields = split_fields(message);
    auto others = split_fields(other);
    if (!fields || fields->empty() || !others || others->empty()) return std::string(other);
    const Field& donor = *pick(*others);
    const auto place = pick(*fields);
    if (place->number == donor.number && donor.type == Field::Type::bytes && random_.chance(0.8)) {
      place->bytes = cross(place->bytes, donor.bytes);
    } else {
      fields->insert(place + 1, donor);
    }
    return join_fields(*fields);
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  // The longer of two, half of the time, since there is more in it.
  Fields::iterator pick(Fields& fields) {
    const auto one = fields.begin() + static_cast<std::ptrdiff_t>(below(fields.size()));
    const auto two = fields.begin() + static_cast<std::ptrdiff_t>(below(fields.size()));
    return random_.chance(0.5) && two->bytes.size() > one->bytes.size() ? two : one;
  }

  std::uint64_t edge_number() {
    if (random_.chance(0.5)) return below(20);
    const std::uint64_t power = random_.chance(0.1) ? 0 : std::uint64_t{1} << below(64);
    return power + below(3) - 1;
  }

  std::uint64_t mutate_number(const Field& number, const Field& neighbour) {
    constexpr std::array reals{
        0.0, -1.0, 1e-30, 1e9, 3e38, HUGE_VAL, std::numeric_limits<double>::quiet_NaN()};
    const double real = reals.at(below(reals.size()));
    if (number.type == Field::Type::fixed64 && random_.chance(0.7)) {
      return std::bit_cast<std::uint64_t>(random_.chance(0.5) ? real : real * real * real * real);
    }
    if (number.type == Field::Type::fixed32 && random_.chance(0.7)) {
      return std::bit_cast<std::uint32_t>(static_cast<float>(real));
    }
    const std::array choices{edge_number(), edge_number(), number.value + below(7) - 3,
                             number.value ^ (std::uint64_t{1} << below(64)), neighbour.value};
    return choices.at(below(choices.size()));
  }

  void rearrange(Fields& fields, Fields::iterator chosen) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `fields` is about to change.
    const Field copy = *chosen;
    const int number = random_.integer(1, random_.chance(0.8) ? 9 : 20);
    switch (below(9)) {
      case 0:
      case 1:
        fields.erase(chosen);
        break;
      case 2:
        fields.insert(pick(fields), copy);
        break;
      case 3:
        std::iter_swap(chosen, pick(fields));
        break;
      case 4:
        chosen->number = number;
        break;
      case 5:
        // A field that is zero is left out, so only this can give it a value.
        fields.push_back({number, Field::Type::varint, edge_number()});
        break;
      case 6:
        fields.push_back({number, Field::Type::bytes, 0, pick(fields)->bytes});
        break;
      case 7:
        fields.insert(chosen, std::min(std::size_t{1} << below(14), copies_that_fit(copy)), copy);
        break;
      default:
        nest(*chosen);
    }
  }

  std::size_t copies_that_fit(const Field& copy) const {
    return most_bytes_ * 3 / 4 / (copy.bytes.size() + 2);
  }

  void nest(Field& outer) {
    const int inner = random_.chance(0.5) ? outer.number : random_.integer(1, 3);
    for (std::size_t depth = std::size_t{1} << below(8); depth > 0; --depth) {
      outer.bytes = field(inner, field(outer.number, outer.bytes));
    }
  }

  Random random_;
  std::size_t most_bytes_;
};

}  // namespace

std::string mutate_bytes(std::string bytes, std::size_t most_bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(std::max(size, most_bytes));
  bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
  return bytes;
}

std::string mutate_message(const std::string& message, std::size_t most_bytes, unsigned seed) {
  return Mutator(seed, most_bytes).mutate(message);
}

std::string cross_bytes(std::string_view bytes, std::string_view other, unsigned seed) {
  Random random(seed);
  const std::string_view part = other.substr(random() % (other.size() + 1), random() % 128);
  return std::string(bytes).insert(random() % (bytes.size() + 1), part);
}

std::string cross_messages(std::string_view message, std::string_view other, unsigned seed) {
  return Mutator(seed, 0).cross(message, other);
}

}  // namespace tickwire::fuzz
