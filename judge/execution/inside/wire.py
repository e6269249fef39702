"""Length-prefixed messages.

The judge is trusted, and sends `marshal` data. A child is not, and sends JSON.
"""

import marshal
import os
from typing import Any

HEADER_BYTES = 4


def frame(payload: bytes) -> bytes:
    return len(payload).to_bytes(HEADER_BYTES, "big") + payload


def pack(message: Any) -> bytes:
    return frame(marshal.dumps(message))


def write(descriptor: int, data: bytes) -> None:
    while data:
        written = os.write(descriptor, data)
        data = data[written:]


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
    header += read(descriptor, HEADER_BYTES - len(header))
    return marshal.loads(read(descriptor, int.from_bytes(header, "big")))


def send_broken(descriptor: int, cause: str) -> None:
    """Say that a child could not be set up. It may have no JSON encoder loaded."""
    plain_cause = "".join(char if _needs_no_escape(char) else "?" for char in cause)
    write(descriptor, frame(f'["Broken","{plain_cause}"]'.encode()))


def _needs_no_escape(char: str) -> bool:
    return char.isascii() and char.isprintable() and char not in '"\\'
