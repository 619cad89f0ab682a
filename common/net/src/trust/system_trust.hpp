#pragma once

#include <openssl/ssl.h>

namespace tickwire::detail {

/// Makes a client's context trust the authorities that this machine trusts.
void trust_as_the_system_does(SSL_CTX* context);

}  // namespace tickwire::detail
