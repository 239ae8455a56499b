"""Ed25519 keys, in the PEM files that OpenSSL reads and writes."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from patina_rtos import limits

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


class BadKey(Exception):
    """Its text follows the file's name in a sentence."""


def _pem(path: Path) -> bytes:
    if not os.path.isfile(path):
        raise BadKey("is a folder" if os.path.isdir(path) else "does not exist")
    if path.stat().st_size > limits.KEY_FILE_BYTES:
        raise BadKey("is too large to be a key")
    return path.read_text(encoding="utf-8-sig", errors="replace").encode()


def _loaded(load: Callable[[], Any], kind: type, failure: str) -> Any:
    from cryptography.exceptions import UnsupportedAlgorithm

    try:
        key = load()
    except (ValueError, UnsupportedAlgorithm):
        raise BadKey(failure) from None
    if not isinstance(key, kind):
        raise BadKey("is not an Ed25519 key")
    return key


def read_public_key(path: Path) -> bytes:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
    from cryptography.hazmat.primitives.serialization import load_pem_public_key

    if b"PRIVATE KEY" in (pem := _pem(path)):
        raise BadKey("is a private key, which must stay with its owner")
    key = _loaded(lambda: load_pem_public_key(pem), Ed25519PublicKey, "is not a public key in PEM")
    return bytes(key.public_bytes_raw())


def read_private_key(path: Path, ask_password: Callable[[], bytes]) -> "Ed25519PrivateKey":
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    if b"PUBLIC KEY" in (pem := _pem(path)):
        raise BadKey("is a public key, and signing takes the private one")
    password = ask_password() if b"ENCRYPTED" in pem else None
    if password == b"":
        raise BadKey("is encrypted, and needs its password")
    failure = "is not a private key in PEM" if password is None else "does not open with that password"
    key: Ed25519PrivateKey = _loaded(lambda: load_pem_private_key(pem, password), Ed25519PrivateKey, failure)
    return key


def new_key_pair() -> tuple[bytes, bytes]:
    """The private one first."""
    from cryptography.hazmat.primitives import serialization as pem
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    key = Ed25519PrivateKey.generate()
    return (
        key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()),
        key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo),
    )
