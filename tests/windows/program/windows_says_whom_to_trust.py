"""Without --ca, the authorities are those in Windows's own store."""

import hashlib
import ssl
import struct
import unittest

from programs import AUTHORITY, ON_WINDOWS, ProgramTest

ROOTS = r"HKCU\Software\Microsoft\SystemCertificates\Root\Certificates"
CERTIFICATE_PROPERTY = 32


class Trust(ProgramTest):
    def install_authority(self) -> None:
        """In the registry of the tests' own Wine prefix, as Windows serializes a certificate."""
        der = ssl.PEM_cert_to_DER_cert((self.folder / f"{AUTHORITY}.pem").read_text())
        key = ROOTS + "\\" + hashlib.sha1(der).hexdigest().upper()
        blob = struct.pack("<III", CERTIFICATE_PROPERTY, 1, len(der)) + der
        value = ("/v", "Blob", "/t", "REG_BINARY", "/d", blob.hex())
        self.output_of("wine", "reg", "add", key, *value)
        self.addCleanup(self.output_of, "wine", "reg", "delete", key, "/f")

    def test_a_server_is_trusted_once_its_authority_is_installed(self) -> None:
        server = self.serve_with_tls("arena")
        urls = [f"{scheme}://{server.address}" for scheme in ("tls", "quic")]
        urls.append(f"wss://127.0.0.1:{server.http_port}")
        for url in urls:
            self.assert_fails((*ON_WINDOWS, "schema", url), 1, "certificate is not trusted")
        self.install_authority()
        for url in urls:
            self.assertIn("message Archer", self.output_of(*ON_WINDOWS, "schema", url))

    def test_a_trusted_certificate_must_be_for_the_host(self) -> None:
        server = self.serve_with_tls("arena")
        self.install_authority()
        words = (*ON_WINDOWS, "schema", f"tls://localhost:{server.port}")
        self.assert_fails(words, 1, "is not for the host localhost")

    def test_a_trusted_certificate_must_be_for_a_server(self) -> None:
        server = self.serve_with_tls("arena", use="clientAuth")
        self.install_authority()
        self.assert_fails((*ON_WINDOWS, "schema", f"tls://{server.address}"), 1, "is not trusted")

    def test_a_file_of_authorities_takes_the_place_of_the_store(self) -> None:
        server = self.serve_with_tls("arena")
        self.install_authority()
        self.issue("other")
        words = (*ON_WINDOWS, "schema", f"tls://{server.address}", "--ca", "other.pem")
        self.assert_fails(words, 1, "is not trusted")


if __name__ == "__main__":
    unittest.main()
