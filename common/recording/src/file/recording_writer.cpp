#include "recording/file/recording_writer.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

#include "file/recording_encoder.hpp"
#include "platform/utf8_path.hpp"

#ifndef _WIN32
#include <csignal>
#endif

namespace tickwire::detail {
namespace {

// A limit on file size, or a pipe without a reader, would otherwise kill the game with a signal.
// Blocked, they come back from the write as errors.
void block_write_signals() {
#ifndef _WIN32
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
#endif
}

}  // namespace

// All that the owner and the writer's thread share.
class RecordingWriter::Queue {
 public:
  // A keyframe if it has a producer, or else a tick.
  struct Job {
    std::uint64_t tick = 0;
    std::size_t weight = 0;
    std::string records;
    Producer produce;
    KeyframeUse use = KeyframeUse::needed;
  };

  Queue(std::string name, const RecordingWriterOptions& options)
      : name_(std::move(name)), options_(options) {}

  void push(Job job) {
    const std::lock_guard lock{mutex_};
    if (closed_) return;
    if (backlog_of(job) > options_.max_backlog) {
      stop("the disk is too slow, and has fallen " + std::to_string(backlog_of(job)) +
           " bytes behind at tick " + std::to_string(job.tick));
    } else {
      backlog_of(job) += job.weight;
      jobs_.push_back(std::move(job));
    }
    changed_.notify_all();
  }

  void close(std::optional<std::string> last_records) {
    const std::lock_guard lock{mutex_};
    if (!std::exchange(closed_, true)) last_records_ = std::move(last_records);
    changed_.notify_all();
  }

  // Returns false if the thread is still at work when the time is up.
  bool wait_until_done() {
    std::unique_lock lock{mutex_};
    if (changed_.wait_for(lock, options_.finish_timeout, [&] { return done_; })) return true;
    stop("the disk is too slow, and has not taken the end of the recording in " +
         std::to_string(options_.finish_timeout.count()) + " ms");
    jobs_.clear();
    last_records_.reset();
    return false;
  }

  std::size_t backlog() const {
    const std::lock_guard lock{mutex_};
    return tick_backlog_ + keyframe_backlog_;
  }

  std::optional<std::string> error() const {
    const std::lock_guard lock{mutex_};
    return error_;
  }

  // The writer's thread.
  void run(std::unique_ptr<RecordingOutput> output, std::string preamble) {
    block_write_signals();
    std::optional<std::string> failure;
    try {
      RecordingEncoder encoder{*output, std::exchange(preamble, {})};
      drain(encoder);
      output->close();
    } catch (const std::exception& error) {
      failure = error.what();
    } catch (...) {
      failure = "a keyframe could not be made";
    }
    output.reset();
    std::deque<Job> dropped;  // Freed after the lock is released.
    const std::lock_guard lock{mutex_};
    if (failure) stop(*failure);
    dropped.swap(jobs_);
    tick_backlog_ = keyframe_backlog_ = 0;
    done_ = true;
    changed_.notify_all();
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Counted apart, so that one huge keyframe does not condemn the ticks behind it.
  std::size_t& backlog_of(const Job& job) {
    return job.produce ? keyframe_backlog_ : tick_backlog_;
  }

  // Needs the lock. What is already queued is still written, if the disk allows.
  void stop(const std::string& cause) {
    if (!error_) error_ = name_ + ": recording stopped: " + cause;
    closed_ = true;
  }

  void drain(RecordingEncoder& encoder) {
    Clock::time_point frame_deadline;
    const auto has_news = [&] { return closed_ || !jobs_.empty(); };
    std::unique_lock lock{mutex_};
    while (!closed_ || !jobs_.empty()) {
      if (encoder.open_ticks() == 0) {
        changed_.wait(lock, has_news);
        frame_deadline = Clock::now() + options_.frame_time;
      } else {
        changed_.wait_until(lock, frame_deadline, has_news);
      }
      Job job;
      const bool has_job = !jobs_.empty();
      if (has_job) {
        job = std::move(jobs_.front());
        jobs_.pop_front();
      }
      std::size_t& backlog = backlog_of(job);
      lock.unlock();
      if (has_job) encode(encoder, job);
      if (encoder.open_ticks() >= options_.frame_ticks || Clock::now() >= frame_deadline) {
        encoder.end_frame();
      }
      const std::size_t weight = std::exchange(job, {}).weight;
      lock.lock();
      backlog -= weight;
    }
    const std::optional<std::string> last_records = std::move(last_records_);
    lock.unlock();
    encoder.end_frame();
    if (last_records) encoder.end_file(*last_records);
  }

  static void encode(RecordingEncoder& encoder, const Job& job) {
    if (job.produce) {
      encoder.add_keyframe(job.tick, job.use, job.produce);
    } else {
      encoder.add_tick(job.tick, job.records);
    }
  }

  const std::string name_;
  const RecordingWriterOptions options_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::size_t tick_backlog_ = 0;
  std::size_t keyframe_backlog_ = 0;
  std::optional<std::string> last_records_;
  std::optional<std::string> error_;
  bool closed_ = false;
  bool done_ = false;
};

RecordingWriter::RecordingWriter(const std::filesystem::path& path, std::string preamble,
                                 const RecordingWriterOptions& options)
    : RecordingWriter(create_recording_file(path, options.overwrite), utf8_of(path),
                      std::move(preamble), options) {}

RecordingWriter::RecordingWriter(std::unique_ptr<RecordingOutput> output, std::string name,
                                 std::string preamble, const RecordingWriterOptions& options)
    : queue_(std::make_shared<Queue>(std::move(name), options)),
      thread_(&Queue::run, queue_, std::move(output), std::move(preamble)) {}

RecordingWriter::~RecordingWriter() { close(std::nullopt); }

void RecordingWriter::append(std::uint64_t tick, std::string records) {
  const std::size_t weight = sizeof(Queue::Job) + records.size();
  queue_->push({.tick = tick, .weight = weight, .records = std::move(records)});
}

void RecordingWriter::keyframe(std::uint64_t tick, KeyframeUse use, std::size_t weight,
                               Producer produce) {
  weight += sizeof(Queue::Job);
  queue_->push({.tick = tick, .weight = weight, .produce = std::move(produce), .use = use});
}

std::size_t RecordingWriter::backlog() const { return queue_->backlog(); }

std::optional<std::string> RecordingWriter::error() const { return queue_->error(); }

void RecordingWriter::finish(std::string last_records) { close(std::move(last_records)); }

void RecordingWriter::close(std::optional<std::string> last_records) {
  queue_->close(std::move(last_records));
  if (!thread_.joinable()) return;
  if (queue_->wait_until_done()) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

}  // namespace tickwire::detail
