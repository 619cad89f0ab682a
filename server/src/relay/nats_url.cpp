#include "relay/nats_url.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "game/settings.hpp"
#include "net/address.hpp"
#include "net/percent.hpp"

namespace tickwire::detail {
namespace {

// In a URL that is malformed, any part may be a password.
[[noreturn]] void refuse_nats_url(const char* problem) {
  throw OptionError(std::string("the NATS URL ") + problem +
                    "; write nats://HOST:PORT or nats://USER:PASSWORD@HOST:PORT");
}

std::string unescape_credential(std::string_view text) {
  const std::optional<std::string> plain = percent_decoded(text);
  if (!plain) refuse_nats_url("has a % that is not an escape, such as %25");
  // nats.c puts credentials into JSON as they are.
  if (std::ranges::any_of(*plain,
                          [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; })) {
    refuse_nats_url("has a quote, a backslash or a control character in its credentials");
  }
  return *plain;
}

std::string nats_authority(std::string_view text) {
  if (text.ends_with('/')) text.remove_suffix(1);
  const bool has_port = text.find(':') != std::string_view::npos && !text.ends_with(']');
  Address address;
  try {
    address = Address::parse_listener(std::string(text) + (has_port ? "" : ":4222"));
  } catch (const Error&) {
    // Its message quotes the text. The port is still 0.
  }
  if (address.port == 0) refuse_nats_url("has no valid host and port");
  return address.authority();
}

NatsUrl parse_nats_server(std::string_view text, bool needs_scheme) {
  NatsUrl url;
  url.tls = boost::istarts_with(text, "tls://");
  if (url.tls || boost::istarts_with(text, "nats://")) {
    text.remove_prefix(text.find('/') + 2);
  } else if (text.find("://") != std::string_view::npos) {
    refuse_nats_url("has a scheme other than nats and tls");
  } else if (needs_scheme) {
    refuse_nats_url("has a server without a scheme, or a comma that should be %2C");
  }
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
    const std::string_view credentials = text.substr(0, at);
    const std::size_t colon = credentials.find(':');
    url.user = unescape_credential(credentials.substr(0, colon));
    if (colon != std::string_view::npos) {
      url.password = unescape_credential(credentials.substr(colon + 1));
    }
    text.remove_prefix(at + 1);
  }
  url.servers.push_back((url.tls ? "tls://" : "nats://") + nats_authority(text));
  return url;
}

void read_nats_files(std::string_view query, NatsUrl& url) {
  std::vector<std::string> pairs;
  boost::split(pairs, query, [](char c) { return c == '&'; });
  for (const std::string& pair : pairs) {
    const std::string name = pair.substr(0, pair.find('='));
    if (name != "ca" && name != "creds") refuse_nats_url("has a setting other than ca and creds");
    std::string& file = name == "ca" ? url.authorities : url.credentials;
    file = query_value(pair, name).value_or("");
    if (file.empty()) refuse_nats_url("has a ca or a creds that names no file");
  }
  if (!url.tls && !url.authorities.empty()) refuse_nats_url("has a ca, which needs tls://");
}

}  // namespace

NatsUrl NatsUrl::parse(std::string_view text) {
  // A password may have a question mark.
  const std::size_t query = text.find('?', text.rfind('@') + 1);
  std::vector<std::string> parts;
  boost::split(parts, text.substr(0, query), [](char c) { return c == ','; });
  NatsUrl all;
  for (const std::string& part : parts) {
    NatsUrl one = parse_nats_server(boost::trim_copy(part), parts.size() > 1);
    if (all.servers.empty()) {
      all = std::move(one);
    } else if (one.tls == all.tls && one.user == all.user && one.password == all.password) {
      all.servers.push_back(one.servers.front());
    } else {
      refuse_nats_url("has servers with different schemes or credentials");
    }
  }
  if (query != std::string_view::npos) {
    read_nats_files(boost::trim_copy(std::string(text.substr(query + 1))), all);
  }
  return all;
}

std::string NatsUrl::name() const { return boost::join(servers, ","); }

}  // namespace tickwire::detail
