#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <memory>
#include <utility>
#include <vector>

namespace tickwire::detail {

/// Bytes that are ready for the kernel. Most of a tick with many clients is spent in there, so a
/// room leaves them for other threads, and goes on.
class Outbox {
 public:
  /// From any thread, and any number of times: gives the kernel what it will take.
  virtual void send() = 0;

 protected:
  ~Outbox() = default;
};

/// Passes the outboxes that one tick has filled to the sending threads.
class SendBatch {
 public:
  explicit SendBatch(boost::asio::io_context& senders) : senders_(senders) {}
  SendBatch(const SendBatch&) = delete;
  SendBatch& operator=(const SendBatch&) = delete;
  /// If `post` was not called, this thread sends the rest.
  ~SendBatch() {
    for (const auto& outbox : outboxes_) outbox->send();
  }

  void add(std::shared_ptr<Outbox> outbox) {
    if (outboxes_.empty()) outboxes_.reserve(job_size);
    outboxes_.push_back(std::move(outbox));
    if (outboxes_.size() == job_size) post();
  }
  /// Call it after the last.
  void post() {
    if (outboxes_.empty()) return;
    boost::asio::post(senders_, [outboxes = std::exchange(outboxes_, {})] {
      for (const auto& outbox : outboxes) outbox->send();
    });
  }

 private:
  // The first are on their way while the room fills the rest.
  static constexpr std::size_t job_size = 64;

  boost::asio::io_context& senders_;
  std::vector<std::shared_ptr<Outbox>> outboxes_;
};

}  // namespace tickwire::detail
