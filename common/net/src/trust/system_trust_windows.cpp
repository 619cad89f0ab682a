// Windows fetches most of its authorities when a chain first needs them, and keeps a list of those
// that it distrusts. So a copy of its store would not do: it is asked about each chain. OpenSSL
// then checks the name, the dates and the signatures, as it does everywhere.

// wincrypt.h needs windows.h, and defines names that OpenSSL's headers then take back.
// clang-format off
#include <windows.h>
#include <wincrypt.h>
// clang-format on

#include <memory>

#include "trust/system_trust.hpp"

namespace tickwire::detail {
namespace {

template <auto Release>
struct ReleaseWith {
  void operator()(auto* held) const { Release(held); }
};

void close_store(HCERTSTORE store) { CertCloseStore(store, 0); }
void free_certificates(STACK_OF(X509) * stack) { sk_X509_pop_free(stack, X509_free); }
void free_certificate(PCCERT_CONTEXT certificate) { CertFreeCertificateContext(certificate); }
void free_chain(PCCERT_CHAIN_CONTEXT chain) { CertFreeCertificateChain(chain); }

using WindowsStore = std::unique_ptr<void, ReleaseWith<close_store>>;
using WindowsCertificate = std::unique_ptr<const CERT_CONTEXT, ReleaseWith<free_certificate>>;
using WindowsChain = std::unique_ptr<const CERT_CHAIN_CONTEXT, ReleaseWith<free_chain>>;
using Certificates = std::unique_ptr<STACK_OF(X509), ReleaseWith<free_certificates>>;

WindowsCertificate add_to_store(HCERTSTORE store, const X509* certificate) {
  unsigned char* bytes = nullptr;
  const int size = i2d_X509(certificate, &bytes);
  PCCERT_CONTEXT added = nullptr;
  if (size > 0) {
    CertAddEncodedCertificateToStore(store, X509_ASN_ENCODING, bytes, static_cast<DWORD>(size),
                                     CERT_STORE_ADD_USE_EXISTING, &added);
  }
  OPENSSL_free(bytes);
  return WindowsCertificate(added);
}

// Null if Windows can make nothing of what the server sent.
WindowsChain chain_by_windows(X509_STORE_CTX* check) {
  const WindowsStore sent(CertOpenStore(CERT_STORE_PROV_MEMORY, 0, 0, 0, nullptr));
  if (!sent) return nullptr;
  const WindowsCertificate own = add_to_store(sent.get(), X509_STORE_CTX_get0_cert(check));
  if (!own) return nullptr;
  const STACK_OF(X509)* others = X509_STORE_CTX_get0_untrusted(check);
  for (int i = 0; i < sk_X509_num(others); ++i) add_to_store(sent.get(), sk_X509_value(others, i));

  char for_servers[] = szOID_PKIX_KP_SERVER_AUTH;
  char* uses[] = {for_servers};
  CERT_CHAIN_PARA wanted{};
  wanted.cbSize = sizeof wanted;
  wanted.RequestedUsage = {USAGE_MATCH_TYPE_AND, {1, uses}};
  PCCERT_CHAIN_CONTEXT chain = nullptr;
  CertGetCertificateChain(nullptr, own.get(), nullptr, sent.get(), &wanted, 0, nullptr, &chain);
  return WindowsChain(chain);
}

// The dates are left to OpenSSL, whose error says which way they are wrong.
bool is_trusted(const CERT_CHAIN_CONTEXT& chain) {
  return chain.cChain == 1 &&
         (chain.TrustStatus.dwErrorStatus & ~DWORD{CERT_TRUST_IS_NOT_TIME_VALID}) == 0;
}

int verify_with_windows(X509_STORE_CTX* check, void*) {
  const Certificates trusted(sk_X509_new_null());
  if (!trusted) return 0;
  if (const WindowsChain chain = chain_by_windows(check); chain && is_trusted(*chain)) {
    const CERT_SIMPLE_CHAIN& links = *chain->rgpChain[0];
    for (DWORD i = 0; i < links.cElement; ++i) {
      const CERT_CONTEXT& link = *links.rgpElement[i]->pCertContext;
      const unsigned char* bytes = link.pbCertEncoded;
      X509* copy = d2i_X509(nullptr, &bytes, static_cast<long>(link.cbCertEncoded));
      if (copy != nullptr && sk_X509_push(trusted.get(), copy) <= 0) X509_free(copy);
    }
  }
  X509_STORE_CTX_set0_trusted_stack(check, trusted.get());
  const int verdict = X509_verify_cert(check);
  X509_STORE_CTX_set0_trusted_stack(check, nullptr);
  return verdict > 0 ? 1 : 0;
}

}  // namespace

void trust_as_the_system_does(SSL_CTX* context) {
  SSL_CTX_set_cert_verify_callback(context, verify_with_windows, nullptr);
}

}  // namespace tickwire::detail
