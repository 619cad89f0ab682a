#pragma once

#include <functional>
#include <memory>

#include "link.hpp"

namespace tickwire::detail {

/// Does the socket work of any number of links, with no thread of its own: they make progress only
/// while their owner is inside `run`. One thread uses the loop and all its links.
class LinkLoop {
 public:
  LinkLoop();
  /// Its links must be gone by now. What they sent gets a short while to go out.
  ~LinkLoop();
  LinkLoop(const LinkLoop&) = delete;
  LinkLoop& operator=(const LinkLoop&) = delete;

  /// `on_event` runs inside `run`, whenever the link has a new event. Throws as `open_link` does.
  std::unique_ptr<Link> open(const Address& address, const std::string& ca,
                             std::function<void()> on_event);
  /// Does the work that is ready, after waiting for some until `until` at the latest.
  void run(TimePoint until);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace tickwire::detail
