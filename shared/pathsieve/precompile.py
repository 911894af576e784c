"""Compile every kernel now, for an install that will be read-only: `python -m pathsieve.precompile`."""

import numpy as np

from pathsieve import registry
from pathsieve.declarations.commands import OUTCOME_KINDS
from pathsieve.errors import UserError
from pathsieve.outcomes import CONTINUOUS
from pathsieve.solvers import ElasticNet, fit_path
from pathsieve.testing.examples import example_folder, example_steps, method_examples, run_pipe, steps_in

_SCREENS = (
    "ogs-screen --penalty mcp | skat-test --interactions gxe",
    "ogs-screen | skat-test --interactions gxg",
)


def precompile() -> None:
    """Run each tool's example, each method, and the screens on each kind of outcome."""
    with example_folder():
        for tool in registry.tools().values():
            if tool.writes in ("dataset", "folder"):
                run_pipe(example_steps(tool))
            for pipe in (pipe for name in tool.methods for pipe in method_examples(tool, name)):
                try:
                    run_pipe(steps_in(pipe))
                except UserError as error:  # such as an extra that is not installed
                    print(f"skipped `{pipe}`: {error}")
    fit_path(ElasticNet(np.eye(4, dtype=np.float32)), np.arange(4.0), CONTINUOUS)  # as for a large cohort
    for kind in OUTCOME_KINDS:
        for screen in _SCREENS:
            cohort = f"simulate --design noise --outcome-type {kind} --samples 80 --features 40"
            run_pipe([step for step in steps_in(f"{cohort} | {screen}") if kind in step.tool.outcomes])


if __name__ == "__main__":
    precompile()
