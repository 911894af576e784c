"""From a file's bytes to its lines."""

import gzip
import io
import unicodedata
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeAlias

from pathsieve.base import memory
from pathsieve.errors import UserError

Warn: TypeAlias = Callable[[str], None]

MAX_BYTES = 4 * 2**30
GZIP_MAGIC = b"\x1f\x8b"
SHRINK = "Keep fewer samples or features in the file."
_CHUNK = 2**24
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\u200b\ufeff")


@dataclass(frozen=True)
class Encoding:
    name: str
    option: str = ""  # by which a user can name another


UTF8 = Encoding("UTF-8")


def check_file_size(size: int, source: str) -> None:
    if size > MAX_BYTES:
        raise UserError(
            f"{source} holds more than {MAX_BYTES / 2**30:g} GiB, the limit for a table. {SHRINK}"
        )


def read_file(path: Path) -> bytes:
    _require_room(path)
    return decompress(path.read_bytes(), str(path))


def open_file(path: Path) -> IO[bytes]:
    """As `read_file`, but a plain file stays on disk, so that a large table is not held twice."""
    _require_room(path)
    is_plain = path.is_file() and not _is_packed(path)
    return path.open("rb") if is_plain else io.BytesIO(read_file(path))


def _is_packed(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(GZIP_MAGIC)) == GZIP_MAGIC


def _require_room(path: Path) -> None:
    size = path.stat().st_size
    check_file_size(size, str(path))
    memory.require(2 * size, f"reading {path}", SHRINK)


def head(stream: IO[bytes], size: int = 512) -> bytes:
    """The start of a stream, which is left at its start."""
    start = stream.read(size)
    stream.seek(0)
    return start


def peek(path: Path) -> bytes:
    """The first bytes of a file, unpacked, without reading the rest."""
    with path.open("rb") as stream:
        start = stream.read(2**16)
    try:
        return zlib.decompressobj(wbits=31).decompress(start, 64) if start.startswith(GZIP_MAGIC) else start
    except zlib.error:
        return start


def decompress(content: bytes, source: str) -> bytes:
    """Undo gzip, if it was used."""
    if not content.startswith(GZIP_MAGIC):
        return content
    unpacked = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as stream:
            while chunk := stream.read(_CHUNK):
                check_file_size(unpacked.tell() + len(chunk), source)
                unpacked.write(chunk)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{source} is a cut or damaged gzip file ({error}). Fetch it again.") from error
    return unpacked.getvalue()


def tidy(text: str) -> str:
    """Make texts that look the same be the same: one form of each accent, and only ordinary spaces."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_INVISIBLE)


def read_lines(content: bytes, source: str, encoding: Encoding = UTF8) -> list[str]:
    """The lines of a file, plain or gzipped."""
    return stream_lines(io.BytesIO(decompress(content, source)), source, encoding)


def stream_lines(stream: IO[bytes], source: str, encoding: Encoding) -> list[str]:
    """Where lines end in a line feed, a carriage return inside one is read as a space."""
    fault = f"{source} is not {encoding.name.upper()} text"
    remedy = "Unpack it, or save it as UTF-8 (in Excel: 'CSV UTF-8')"
    if encoding.option:
        remedy += f", or name its encoding with {encoding.option}, such as windows-1252 or utf-16"
    start = head(stream, 2**20)
    ends_in_returns = start.count(b"\r") > 2 * start.count(b"\n")
    try:
        with io.TextIOWrapper(stream, encoding.name, newline=None if ends_in_returns else "\n") as text:
            lines = [tidy(line.rstrip("\r\n").replace("\r", " ")) for line in text]
    except LookupError as error:
        raise UserError(
            f"There is no encoding {encoding.name!r}. Give {encoding.option} one such as windows-1252."
        ) from error
    except UnicodeError as error:
        raise UserError(f"{fault}{_near(error)}. {remedy}.") from error
    if any("\0" in line for line in lines):
        raise UserError(f"{fault}. {remedy}.")
    if not any(line.strip() for line in lines):
        raise UserError(f"{source} is empty.")
    return lines


def _near(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError) or b"\0" in error.object:
        return ""
    return f", near {error.object[max(error.start - 20, 0) : error.end + 20].decode('ascii', 'replace')!r}"
