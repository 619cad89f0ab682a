#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

namespace tickwire::test {
namespace {

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

struct Channel {
  int ours;
  int theirs;
};

Channel output_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe2");
  return {ends[0], ends[1]};
}

// A socket rather than a pipe, so that writing to a dead child raises no SIGPIPE.
Channel input_socket() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  return {ends[0], ends[1]};
}

Channel output_terminal() {
  const int ours = checked(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC), "posix_openpt");
  std::array<char, 64> name{};
  checked(unlockpt(ours), "unlockpt");
  ptsname_r(ours, name.data(), name.size());
  return {ours, checked(open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC), "open")};
}

std::vector<std::string> variables_for(const ProcessOptions& options) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::string name = text.substr(0, text.find('='));
    if (!name.starts_with("TICKWIRE_") && !options.environment.contains(name)) {
      variables.push_back(text);
    }
  }
  for (const auto& [name, value] : options.environment) {
    variables.emplace_back(name).append("=").append(value);
  }
  if (!options.environment.contains("TICKWIRE_HTTP")) variables.emplace_back("TICKWIRE_HTTP=off");
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(std::vector<std::string> arguments, const ProcessOptions& options,
            const std::array<Channel, 3>& channels) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = 0;
  for (const Channel& channel : channels) {
    posix_spawn_file_actions_adddup2(&actions, channel.theirs, number++);
  }
  // Or it would keep the port of a server that runs inside the test.
  posix_spawn_file_actions_addclosefrom_np(&actions, number);
  if (!options.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
  }
  // A test runner in the background passes on an ignored SIGINT.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> variables = variables_for(options);
  pid_t id = 0;
  const int error = posix_spawnp(&id, arguments.at(0).c_str(), &actions, &attributes,
                                 pointers_to(arguments).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  for (const Channel& channel : channels) {
    close(channel.theirs);
    if (error != 0) close(channel.ours);
  }
  if (error != 0) throw std::system_error(error, std::generic_category(), arguments[0]);
  return id;
}

}  // namespace

struct Process::State {
  struct Output {
    std::string text;
    bool ended = false;
    std::thread reader;
  };

  void collect(int descriptor, Output& output) {
    output.reader = std::thread{[this, descriptor, &output] {
      std::array<char, 16384> buffer{};
      for (bool more = true; more;) {
        const ssize_t count = read(descriptor, buffer.data(), buffer.size());
        more = count > 0 || (count < 0 && errno == EINTR);
        const std::scoped_lock lock{mutex};
        if (count > 0) output.text.append(buffer.data(), static_cast<std::size_t>(count));
        output.ended = !more;
        changed.notify_all();
      }
      close(descriptor);
    }};
  }

  // Waits until `done` holds, which it no longer can once `output` has ended.
  template <class Done>
  std::unique_lock<std::mutex> wait_for(const std::string& what, const Output& output, Done done) {
    std::unique_lock lock{mutex};
    changed.wait_for(lock, patience, [&] { return output.ended || done(); });
    if (!done()) {
      throw std::runtime_error(program + " never gave " + what + "; its stderr:\n" + err.text);
    }
    return lock;
  }

  void reap() {
    int raw = 0;
    while (waitpid(id, &raw, 0) < 0 && errno == EINTR) {
    }
    status = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }

  std::string program;
  std::chrono::seconds patience{};
  pid_t id = 0;
  int input = -1;
  std::optional<int> status;
  std::mutex mutex;
  std::condition_variable changed;
  Output out;
  Output err;
  std::size_t next_line = 0;
};

Process::Process(const std::vector<std::string>& arguments, const ProcessOptions& options)
    : state_(std::make_unique<State>()) {
  const std::array channels{input_socket(), output_pipe(),
                            options.terminal ? output_terminal() : output_pipe()};
  state_->program = arguments.at(0);
  state_->patience = options.patience;
  state_->id = spawn(arguments, options, channels);
  state_->input = channels[0].ours;
  state_->collect(channels[1].ours, state_->out);
  state_->collect(channels[2].ours, state_->err);
}

Process::~Process() {
  close_input();
  if (!state_->status) {
    signal(SIGKILL);
    state_->reap();
  }
  state_->out.reader.join();
  state_->err.reader.join();
}

int Process::id() const { return state_->id; }

void Process::signal(int number) const {
  if (!state_->status) kill(state_->id, number);
}

void Process::write(std::string_view input) const {
  while (!input.empty()) {
    const ssize_t count = send(state_->input, input.data(), input.size(), MSG_NOSIGNAL);
    input.remove_prefix(static_cast<std::size_t>(checked(static_cast<int>(count), "send")));
  }
}

void Process::close_input() {
  if (state_->input >= 0) close(std::exchange(state_->input, -1));
}

std::string Process::read_line() {
  State& state = *state_;
  const auto end = [&] { return state.out.text.find('\n', state.next_line); };
  const auto lock = state.wait_for("a line", state.out, [&] { return end() != std::string::npos; });
  std::string line = state.out.text.substr(state.next_line, end() - state.next_line);
  state.next_line += line.size() + 1;
  return line;
}

void Process::wait_for_log(std::string_view text) const {
  state_->wait_for("\"" + std::string{text} + "\"", state_->err,
                   [&] { return state_->err.text.find(text) != std::string::npos; });
}

std::string Process::read_address() {
  constexpr std::string_view prefix = "listening on tcp://";
  std::string line = read_line();
  while (!line.starts_with(prefix)) line = read_line();
  return line.substr(prefix.size());
}

Finished Process::wait() {
  close_input();
  State& state = *state_;
  state.wait_for("an exit status", state.out, [&] { return state.out.ended; });
  state.wait_for("an exit status", state.err, [&] { return state.err.ended; });
  if (!state.status) state.reap();
  return {state.status.value_or(-1), state.out.text, state.err.text};
}

Finished run(const std::vector<std::string>& arguments, const ProcessOptions& options) {
  return Process{arguments, options}.wait();
}

}  // namespace tickwire::test
