"""Prints the lines of a nats-server configuration for an operator with one account, and writes the
file of that account's user to the path that it is given, as the tool nsc would."""

import base64
import binascii
import json
import sys
from pathlib import Path

from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

OPERATOR, ACCOUNT, SEED, USER = (ord(letter) - ord("A") for letter in "OASU")


def nkey_text(body: bytes) -> str:
    checked = body + binascii.crc_hqx(body, 0).to_bytes(2, "little")
    return base64.b32encode(checked).decode().rstrip("=")


def jwt_part(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Party:
    def __init__(self, kind: int) -> None:
        self.key = Ed25519PrivateKey.generate()
        raw = forms.Encoding.Raw
        public = self.key.public_key().public_bytes(raw, forms.PublicFormat.Raw)
        private = self.key.private_bytes(raw, forms.PrivateFormat.Raw, forms.NoEncryption())
        self.name = nkey_text(bytes([kind << 3]) + public)
        self.seed = nkey_text((SEED << 11 | kind << 6).to_bytes(2, "big") + private)

    def vouch_for(self, other: "Party", **nats: object) -> str:
        nats["version"] = 2
        claims = {"iss": self.name, "sub": other.name, "iat": 1, "nats": nats}
        parts = ({"typ": "JWT", "alg": "ed25519-nkey"}, claims)
        text = ".".join(jwt_part(json.dumps(part).encode()) for part in parts)
        return f"{text}.{jwt_part(self.key.sign(text.encode()))}"


def main() -> None:
    operator, system, account, user = map(Party, (OPERATOR, ACCOUNT, ACCOUNT, USER))
    free = dict.fromkeys(("subs", "data", "payload"), -1)
    store = dict.fromkeys(("conn", "mem_storage", "disk_storage", "streams", "consumer"), -1)
    print(f"""
        operator: "{operator.vouch_for(operator, type="operator")}"
        system_account: {system.name}
        resolver: MEMORY
        resolver_preload: {{
          {system.name}: "{operator.vouch_for(system, type="account")}"
          {account.name}: "{operator.vouch_for(account, type="account", limits=free | store)}"
        }}""")
    blocks = {"NATS USER JWT": account.vouch_for(user, type="user", **free)}
    blocks["USER NKEY SEED"] = user.seed
    Path(sys.argv[1]).write_text(
        "".join(
            f"-----BEGIN {name}-----\n{text}\n------END {name}------\n\n"
            for name, text in blocks.items()
        )
    )


if __name__ == "__main__":
    main()
