"""Read and write dataset files, checked against damage."""

import io
import os
import shutil
import warnings
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO

import anndata
import h5py
import xxhash

from pathsieve.base import memory
from pathsieve.data import Dataset
from pathsieve.errors import UserError
from pathsieve.storage.annotated import from_anndata, to_anndata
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
    if not stream.seekable():
        piped, stream = stream, io.BytesIO()
        stream.write(start)
        shutil.copyfileobj(piped, stream, _CHUNK)
    size = stream.seek(0, os.SEEK_END)
    memory.require(size, f"reading {source}", "Ask for more memory, or import fewer features.")
    damaged = f"{source} is truncated or corrupted ({{}}). Copy it again, or rerun the step that wrote it."
    stream.seek(max(size - _FOOTER_SIZE, 0))
    footer = stream.read()
    is_untouched = footer.startswith(_FOOTER_MARK)  # a file that another program saved again has no checksum
    if is_untouched and footer != _footer(stream, size - _FOOTER_SIZE):
        raise UserError(damaged.format("its checksum does not match"))
    try:
        # AnnData's own warnings, such as of repeated names, are either harmless or errors of ours.
        with h5py.File(stream, "r") as file, warnings.catch_warnings(action="ignore", category=UserWarning):
            adata: Any = anndata.io.read_elem(file)
        return from_anndata(adata, source, is_untouched=is_untouched)
    except (UserError, MemoryError):
        raise
    except Exception as error:  # HDF5 and AnnData raise every kind of error on a damaged file
        raise UserError(damaged.format(str(error).partition("\n")[0])) from error


def to_pieces(data: Dataset) -> Content:
    """The file and its checksum. HDF5 can neither stream nor survive a full disk, so it writes to memory."""
    adata, buffer = to_anndata(data), io.BytesIO()
    # Before version 1.8 of its format, HDF5 limits a table to a few thousand columns.
    with h5py.File(buffer, "w", libver=("v108", "v108")) as file:
        # Ours are plain strings; another program's nullable ones are written as they came.
        with anndata.settings.override(allow_write_nullable_strings=True) if data.extras else nullcontext():
            anndata.io.write_elem(file, "/", adata)
        file.attrs["title"] = _title(data)
        if adata.raw is None and "raw" in file:
            del file["raw"]  # a placeholder, which older readers refuse
    footer = _footer(buffer, buffer.seek(0, os.SEEK_END))
    return [buffer.getbuffer(), footer]


def to_bytes(data: Dataset) -> bytes:
    return b"".join(to_pieces(data))


def _title(data: Dataset) -> str:
    """What the file is, in the one place where Galaxy's forms can look."""
    return "fitted model" if "model" in data.has else "results" if "fits" in data.tables else "cohort"


def _footer(stream: BinaryIO, size: int) -> bytes:
    checksum = xxhash.xxh3_64()
    stream.seek(0)
    for start in range(0, size, _CHUNK):
        checksum.update(stream.read(min(_CHUNK, size - start)))
    return _FOOTER_MARK + checksum.hexdigest().encode()
