"""From a file's bytes to its lines."""

import gzip
import io
import unicodedata
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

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
    size = path.stat().st_size
    check_file_size(size, str(path))
    memory.require(2 * size, f"reading {path}", SHRINK)
    return decompress(path.read_bytes(), str(path))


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
    """The lines of a file, plain or gzipped. Where lines end in a line feed, a carriage return is a space."""
    content = decompress(content, source)
    fault = f"{source} is not {encoding.name.upper()} text"
    remedy = "Unpack it, or save it as UTF-8 (in Excel: 'CSV UTF-8')"
    if encoding.option:
        remedy += f", or name its encoding with {encoding.option}, such as windows-1252 or utf-16"
    ends_in_returns = b"\r" in content and content.count(b"\r") > 2 * content.count(b"\n")
    try:
        stream = io.TextIOWrapper(
            io.BytesIO(content), encoding.name, newline=None if ends_in_returns else "\n"
        )
        lines = [tidy(line.rstrip("\r\n").replace("\r", " ")) for line in stream]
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
