"""The signatures of `pathsieve.tl` as a stub file, since editors do not run the code that makes them."""

import inspect
import re
import textwrap
from collections.abc import Sequence

from pathsieve.api.functions import function_for
from pathsieve.declare import Tool

_HEAD = """\
# Generated from the tools' declarations by `python -m pathsieve.generate stubs`.
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Optional, Union

from anndata import AnnData
from pandas import DataFrame

from pathsieve.api.datasets import Dataset

def __getattr__(name: str) -> Callable[..., Any]: ...  # a plugin's tool
"""


def files(tools: Sequence[Tool]) -> dict[str, str]:
    return {"tl.pyi": "\n".join([_HEAD, *map(_stub, tools)])}


def _stub(tool: Tool) -> str:
    function = function_for(tool)
    signature = re.sub(
        r"\b(?:anndata|pandas|pathlib|pathsieve|typing)\.(?:\w+\.)*", "", str(inspect.signature(function))
    )
    docstring = textwrap.indent(f'r"""{function.__doc__}\n"""', "    ")
    return f"def {function.__name__}{signature.replace('NoneType', 'None')}:\n{docstring}\n"
