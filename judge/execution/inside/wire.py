"""Length-prefixed messages.

The judge is trusted, and sends `marshal` data. A child is not, and sends JSON.
"""

import marshal
import os
from typing import Any

HEADER = 4


def frame(payload: bytes) -> bytes:
    return len(payload).to_bytes(HEADER, "big") + payload


def pack(message: Any) -> bytes:
    return frame(marshal.dumps(message))


def write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def read(descriptor: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        chunk = os.read(descriptor, size - len(data))
        if not chunk:
            raise EOFError
        data += chunk
    return data


def receive(descriptor: int, header: bytes = b"") -> Any:
    """One message from a trusted sender, of which `header` has been read already."""
    header += read(descriptor, HEADER - len(header))
    return marshal.loads(read(descriptor, int.from_bytes(header, "big")))


def say(descriptor: int, kind: str, text: str) -> None:
    """A child's message, for when it has no JSON encoder loaded."""
    plain = "".join(char if char.isascii() and char.isprintable() and char not in '"\\' else "?" for char in text)
    write(descriptor, frame(f'["{kind}","{plain}"]'.encode()))
