// libFuzzer's entry points. `--target=NAME` picks the target, and `--seeds=FOLDER` first writes
// its seeds there. libFuzzer itself passes over flags with two dashes.
#include <google/protobuf/stubs/logging.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <span>

#include "heap_watch.hpp"
#include "mutator.hpp"
#include "support/scratch_folder.hpp"
#include "target.hpp"

namespace tickwire::fuzz {
namespace {

// A reader has several stages, each of which may hold the limit, beside the game and zstd.
constexpr std::size_t most_heap_bytes = 16 * memory_limit;

const Target* chosen_target = nullptr;
std::size_t accepted_inputs = 0;

const test::ScratchFolder& scratch_folder() {
  static const test::ScratchFolder folder;
  return folder;
}

std::string_view flag_value(std::span<char*> arguments, std::string_view flag) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return argument.substr(flag.size());
  }
  return {};
}

const Target& find_target(std::string_view name) {
  std::string known;
  for (const Target* target : {&client_messages, &server_stream, &column_codec, &compact_tick,
                               &recordings, &saves, &scenes, &repair_decoder, &http3_request}) {
    if (target->name == name) return *target;
    known.append(" ").append(target->name);
  }
  std::fprintf(stderr, "error: give --target= one of:%s\n", known.c_str());
  std::exit(2);
}

// A seed that is refused would leave the fuzzer testing little but that refusal.
void write_seeds(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const std::string& seed : chosen_target->seeds()) {
    const std::filesystem::path file = folder / ("seed-" + std::to_string(number++));
    std::ofstream(file, std::ios::binary) << seed;
    require(chosen_target->run(seed), file.string() + " is refused");
  }
}

}  // namespace

void require(bool holds, std::string_view otherwise) {
  if (holds) return;
  std::fprintf(stderr, "finding: %.*s\n", static_cast<int>(otherwise.size()), otherwise.data());
  std::abort();
}

std::string write_scratch_file(std::string_view name, std::string_view bytes) {
  // Some file systems write a file to the disk when it is truncated and filled again.
  free_scratch_path(name);
  return scratch_folder().write(name, bytes);
}

std::string free_scratch_path(std::string_view name) {
  std::filesystem::remove(scratch_folder() / name);
  return scratch_folder() / name;
}

// Noting long stacks, and touching fresh pages, would take half of a run. ASAN_OPTIONS overrides
// it. NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() {
  return "malloc_context_size=2:quarantine_size_mb=32:allocator_release_to_os_interval_ms=-1";
}

extern "C" int LLVMFuzzerInitialize(const int* count, char*** values) {
  const std::span arguments(*values, static_cast<std::size_t>(*count));
  google::protobuf::SetLogHandler(nullptr);
  chosen_target = &find_target(flag_value(arguments, "--target="));
  if (const auto folder = flag_value(arguments, "--seeds="); !folder.empty()) write_seeds(folder);
  std::atexit([] { std::fprintf(stderr, "stat::accepted_inputs: %zu\n", accepted_inputs); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const HeapWatch watch(most_heap_bytes);
  const std::string_view input(data, size);
  const bool accepted = chosen_target->run(input);
  accepted_inputs += accepted ? 1 : 0;
  // There are so many ways to be refused that those inputs would crowd the corpus, and their
  // mutants seldom get further. -1 keeps an input out.
  return accepted || std::hash<std::string_view>()(input) % 16 == 0 ? 0 : -1;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  const std::string input(data, size);
  const std::string mutant =
      chosen_target->flat ? mutate_bytes(input, most) : mutate_message(input, most, seed);
  return mutant.size() <= most ? mutant.copy(data, most) : size;
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* data, std::size_t size,
                                                 const char* other, std::size_t other_size,
                                                 char* out, std::size_t most, unsigned seed) {
  const auto cross = chosen_target->flat ? cross_bytes : cross_messages;
  return cross({data, size}, {other, other_size}, seed).copy(out, most);
}

}  // namespace tickwire::fuzz
