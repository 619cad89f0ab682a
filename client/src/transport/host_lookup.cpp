#include "transport/host_lookup.hpp"

#include <algorithm>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace tickwire::detail {
namespace {

struct LookupAnswer {
  boost::system::error_code error;
  HostLookup::Addresses addresses;
};

LookupAnswer ask_the_system(const std::string& host) try {
  boost::asio::io_context unused;
  LookupAnswer answer;
  HostLookup::Addresses& all = answer.addresses;
  for (const auto& entry : boost::asio::ip::tcp::resolver(unused).resolve(host, "")) {
    all.push_back(entry.endpoint().address());
  }
  for (auto next = all.begin(); all.end() - next > 1; ++next) {
    const auto other = std::find_if(
        next, all.end(), [&](const auto& address) { return address.is_v4() != next->is_v4(); });
    if (other != all.end()) std::rotate(next + 1, other, other + 1);
  }
  return answer;
} catch (const boost::system::system_error& error) {
  return {error.code(), {}};
}

// The lookups that are under way. Those who ask for one host meanwhile share one, so that a
// thousand bots, or a client that keeps trying, need one thread.
class OpenLookups : public std::enable_shared_from_this<OpenLookups> {
 public:
  using Listener = std::function<void(const LookupAnswer&)>;

  void join(const std::string& host, Listener listener) {
    const std::scoped_lock lock{mutex_};
    if (!listeners_.contains(host)) {
      std::thread([self = shared_from_this(), host] { self->run(host); }).detach();
    }
    listeners_[host].push_back(std::move(listener));
  }

 private:
  void run(const std::string& host) {
    const LookupAnswer answer = ask_the_system(host);
    const std::scoped_lock lock{mutex_};
    const auto done = listeners_.extract(host);
    for (const Listener& listener : done.mapped()) listener(answer);
  }

  std::mutex mutex_;
  std::map<std::string, std::vector<Listener>> listeners_;
};

}  // namespace

struct HostLookup::Question {
  std::mutex mutex;
  // Empty once it is cancelled, after which the executor may be gone.
  Handler done;
};

void HostLookup::start(const std::string& host, Handler done) {
  question_ = std::make_shared<Question>();
  question_->done = std::move(done);
  auto deliver = [question = question_, executor = executor_](const LookupAnswer& answer) {
    const std::scoped_lock lock{question->mutex};
    if (!question->done) return;
    boost::asio::post(executor, [question, answer] {
      std::unique_lock taking{question->mutex};
      const Handler handler = std::exchange(question->done, nullptr);
      taking.unlock();
      if (handler) handler(answer.error, answer.addresses);
    });
  };
  boost::system::error_code is_a_name;
  const auto address = boost::asio::ip::make_address(host, is_a_name);
  if (!is_a_name) return deliver({{}, {address}});
  static const auto lookups = std::make_shared<OpenLookups>();
  try {
    lookups->join(host, deliver);
  } catch (const std::system_error& error) {
    deliver({error.code(), {}});
  }
}

void HostLookup::cancel() {
  if (!question_) return;
  const auto question = std::move(question_);
  // It may hold the last reference to this object's owner, so it is destroyed outside the lock.
  Handler dropped;
  const std::scoped_lock lock{question->mutex};
  dropped.swap(question->done);
}

}  // namespace tickwire::detail
