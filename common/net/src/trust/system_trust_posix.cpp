#include "trust/system_trust.hpp"

namespace tickwire::detail {

void trust_as_the_system_does(SSL_CTX* context) { SSL_CTX_set_default_verify_paths(context); }

}  // namespace tickwire::detail
