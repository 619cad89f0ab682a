#pragma once

#include <string>

#include "scratch_folder.hpp"

namespace tickwire::test {

/// Writes NAME.pem and NAME.key, and returns the path of the first. `issuer` is the name of an
/// earlier one in that folder. Without it, the certificate signs itself.
std::string issue_certificate(const ScratchFolder& folder, const std::string& name,
                              const std::string& hosts = "DNS:localhost,IP:127.0.0.1",
                              const std::string& issuer = "");

}  // namespace tickwire::test
