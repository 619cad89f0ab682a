"""An identity provider made of PyJWT, which shares no code with the server.

It makes the keys rsa, ec, next, weak and p384, and writes NAME.pem, NAME.key and NAME.jwk for each
into its folder. It then reads lines of JSON, [KEY, ALGORITHM, CLAIMS, HEADER], and prints a token
for each. The key of an HS256 token is the bytes of the file that KEY names.
"""

import json
import sys
from pathlib import Path
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from jwt.algorithms import ECAlgorithm, RSAAlgorithm


def write_files(name: str, key: Any) -> None:
    pem, public = forms.Encoding.PEM, key.public_key()
    Path(f"{name}.pem").write_bytes(
        public.public_bytes(pem, forms.PublicFormat.SubjectPublicKeyInfo)
    )
    Path(f"{name}.key").write_bytes(
        key.private_bytes(pem, forms.PrivateFormat.PKCS8, forms.NoEncryption())
    )
    kind: Any = RSAAlgorithm if isinstance(key, rsa.RSAPrivateKey) else ECAlgorithm
    Path(f"{name}.jwk").write_text(json.dumps(json.loads(kind.to_jwk(public)) | {"kid": name}))


def main() -> None:
    keys: dict[str, Any] = {
        "rsa": rsa.generate_private_key(65537, 2048),
        "weak": rsa.generate_private_key(65537, 1024),
        "ec": ec.generate_private_key(ec.SECP256R1()),
        "next": ec.generate_private_key(ec.SECP256R1()),
        "p384": ec.generate_private_key(ec.SECP384R1()),
    }
    for name, key in keys.items():
        write_files(name, key)
    print("ready", flush=True)
    for line in sys.stdin:
        name, algorithm, claims, header = json.loads(line)
        key = Path(name).read_bytes() if algorithm == "HS256" else keys[name]
        print(jwt.encode(claims, key, algorithm, header), flush=True)


if __name__ == "__main__":
    main()
