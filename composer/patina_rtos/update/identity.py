"""What tells one built system from every other, so that an update fits just one."""

import hashlib

#: It stands in the writer's plan until the image is whole.
UNSTAMPED = hashlib.sha256(b"a system that has yet to get its identity").digest()


def identity_of(name: str, unstamped_image: bytes) -> bytes:
    return hashlib.sha256(name.encode() + b"\0" + unstamped_image).digest()
