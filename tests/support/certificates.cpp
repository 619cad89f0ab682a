#include "certificates.hpp"

#include <stdexcept>
#include <vector>

#include "process.hpp"

namespace tickwire::test {

std::string issue_certificate(const ScratchFolder& folder, const std::string& name,
                              const std::string& hosts, const std::string& issuer) {
  std::vector<std::string> words{"openssl", "req", "-x509", "-noenc", "-subj", "/CN=" + name};
  words.insert(words.end(), {"-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"});
  words.insert(words.end(), {"-addext", "subjectAltName=" + hosts});
  words.insert(words.end(), {"-keyout", name + ".key", "-out", name + ".pem"});
  if (!issuer.empty()) {
    words.insert(words.end(), {"-CA", issuer + ".pem", "-CAkey", issuer + ".key"});
  }
  const Finished made = run(words, {.folder = folder.path()});
  if (made.status != 0) throw std::runtime_error("openssl failed: " + made.err);
  return folder / (name + ".pem");
}

}  // namespace tickwire::test
