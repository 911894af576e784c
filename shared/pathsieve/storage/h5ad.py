"""Read and write dataset files, checked against damage."""

import os
from pathlib import Path
from typing import BinaryIO

import numpy as np
import xxhash

from pathsieve.base import memory
from pathsieve.data import Dataset
from pathsieve.errors import UserError
from pathsieve.storage import elements
from pathsieve.storage.annotated import from_tree, to_tree
from pathsieve.storage.atomic import Content, write_file

SIGNATURE = b"\x89HDF\r\n\x1a\n"
# HDF5 ignores what follows its data, so a checksum of the whole file can stand there.
_FOOTER_MARK = b"\npathsieve xxh3 "
_FOOTER_SIZE = len(_FOOTER_MARK) + 16
_CHUNK = 2**20


def read(path: str | os.PathLike[str]) -> Dataset:
    with Path(path).open("rb") as stream:
        return read_stream(stream, str(path))


def write(data: Dataset, path: str | os.PathLike[str]) -> None:
    write_file(Path(path), to_pieces(data))


def read_stream(stream: BinaryIO, source: str) -> Dataset:
    """Read through Python's file object, which takes no lock and so works on any file system."""
    start = stream.read(len(SIGNATURE))
    if not start:
        raise UserError(f"{source} is empty; an earlier step may have failed.")
    if start != SIGNATURE:
        raise UserError(f"{source} is not an h5ad file. Tables come in through `pathsieve import`.")
    content = _whole(stream, source)
    damaged = f"{source} is truncated or corrupted ({{}}). Copy it again, or rerun the step that wrote it."
    # A file that another program saved again has no checksum.
    footer = bytes(content[-_FOOTER_SIZE:])
    if footer.startswith(_FOOTER_MARK) and footer != _footer([content[:-_FOOTER_SIZE]]):
        raise UserError(damaged.format("its checksum does not match"))
    try:
        return from_tree(elements.read(content), source)
    except (UserError, MemoryError):
        raise
    except Exception as error:  # HDF5 and AnnData raise every kind of error on a damaged file
        raise UserError(damaged.format(str(error).partition("\n")[0])) from error


def to_pieces(data: Dataset) -> Content:
    """The whole file, in pieces that share the dataset's memory."""
    pieces = elements.write(to_tree(data))
    return [*pieces, _footer(pieces)]


def to_bytes(data: Dataset) -> bytes:
    return b"".join(to_pieces(data))


def _whole(stream: BinaryIO, source: str) -> memoryview:
    if not stream.seekable():
        grown = bytearray(SIGNATURE)
        while chunk := stream.read(_CHUNK):
            grown += chunk
        return memoryview(grown)
    size = stream.seek(0, os.SEEK_END)
    memory.require(size, f"reading {source}", "Ask for more memory, or import fewer features.")
    content = np.empty(size, np.uint8).data
    stream.seek(0)
    return content[: stream.readinto(content)]  # type: ignore[attr-defined]


def _footer(pieces: Content) -> bytes:
    checksum = xxhash.xxh3_64()
    for piece in pieces:
        checksum.update(piece)
    return _FOOTER_MARK + checksum.hexdigest().encode()
