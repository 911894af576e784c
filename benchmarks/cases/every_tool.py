"""Every registered tool and method, as a command and inside `cross-validate`, at three sizes.

The commands are the tools' own examples with the sizes in them changed, so a new tool is covered unasked.
"""

import re
import shlex
import signal
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Comparison, Cost, case, cohort, data, time_process
from pathsieve import registry
from pathsieve.declare import Tool
from pathsieve.storage import h5ad
from pathsieve.testing.examples import FITTED_EXAMPLE, IMPORT_EXAMPLE

Pipe = tuple[str, ...]


@dataclass(frozen=True)
class Size:
    name: str
    limit: int  # CPU seconds that a command may take
    edits: dict[str, str]  # patterns in the examples, and what takes their place
    model: str = "fit-model"  # ends the recipe of a step that is not a model

    def pipe(self, example: str) -> Pipe:
        """An example at this size, from its very first command."""
        example = example.removeprefix("pathsieve ")
        if registry.tool(example.split()[0]).reads != "nothing":
            example = f"{IMPORT_EXAMPLE} | {example}"
        for pattern, replacement in self.edits.items():
            example = re.sub(pattern, replacement, example)
        return tuple(command.strip() for command in re.findall(r"(?:'[^']*'|[^|'])+", example))


@dataclass(frozen=True)
class Outcome:
    cost: Cost
    file: str
    trouble: str = ""


class Runner:
    """Runs each command of a pipe on the file from the one before, and never the same one twice."""

    def __init__(self, folder: Path, limit: int) -> None:
        self.folder, self.limit = folder, limit
        self.done: dict[Pipe, Outcome] = {}

    def run(self, pipe: Pipe, recipes: int = 1) -> Outcome:
        if pipe not in self.done:
            before = self.run(pipe[:-1]) if len(pipe) > 1 else Outcome(Cost(0), "")
            if before.trouble:
                return Outcome(Cost(np.nan), "", f"not run, as an earlier command {before.trouble}")
            self.done[pipe] = self._timed(f"{pipe[-1]} {before.file}", self.limit * recipes)
        return self.done[pipe]

    def _timed(self, command: str, limit: int) -> Outcome:
        file = f"out{len(self.done)}"
        script = f"ulimit -S -c 0 -t {limit}; pathsieve {command} -q -o {file} 2>&1; echo $?"
        cost = time_process(script, cwd=self.folder)
        *said, status = cost.output.splitlines()
        if int(status) == 128 + signal.SIGXCPU:
            return Outcome(cost, file, f"**timed out** at {limit} s")
        return Outcome(cost, file, f"**failed**: {said[-1]}" if int(status) else "")

    def one_split(self, pipes: list[Pipe], model: str) -> list[str]:
        """What each pipe costs as a recipe, in one `cross-validate` of them all."""
        recipes = [[command for command in pipe[1:] if command != "split"] for pipe in pipes]
        texts = [" | ".join(r if r[-1].startswith("fit-model") else [*r, model]) for r in recipes]
        steps = " ".join(f"--steps {shlex.quote(text)}" for text in texts)
        command = f"cross-validate {steps} --only-split 1 --no-baselines"
        outcome = self.run((pipes[0][0], command), len(pipes))
        if outcome.trouble:
            return [f"`cross-validate` {outcome.trouble}"] * len(pipes)
        fits = h5ad.read(self.folder / outcome.file).tables["fits"]
        memory = f"{outcome.cost.megabytes:,.0f} MB" + f" for all {len(pipes)} methods" * (len(pipes) > 1)
        return [
            f"**failed** in `cross-validate`: {error}"
            if error
            else f"its recipe in one split of `cross-validate`: {seconds:.3g} s, {memory}"
            for _, seconds, error in zip(pipes, fits["seconds"], fits["error"], strict=True)
        ]


def examples_of(tool: Tool) -> list[str]:
    """The tool's example, once for each of its methods if it has any."""
    if not tool.method_parameter:
        return [tool.example]
    flag = tool.method_parameter.flag
    return [
        f"{re.sub(rf' {flag} [^ |]+(?=[^|]*$)', '', tool.example)} {flag} {name}" for name in tool.methods
    ]


def every_tool(folder: Path, size: Size) -> Iterator[Comparison]:
    """A split's time is that of the whole recipe, from the imported cohort to a model."""
    runner = Runner(folder, size.limit)
    (folder / "fitted.h5ad").symlink_to(runner.run(size.pipe(FITTED_EXAMPLE)).file)
    for tool in registry.tools().values():
        pipes = [size.pipe(example) for example in examples_of(tool)]
        finished = [pipe for pipe in pipes if not runner.run(pipe).trouble]
        splits = (
            dict(zip(finished, runner.one_split(finished, size.model), strict=True))
            if tool.is_step and finished
            else {}
        )
        for pipe in pipes:
            outcome = runner.run(pipe)
            command = re.sub(r"/\S*/", "", pipe[-1])
            yield Comparison(
                f"`{command}`, {size.name}", outcome.cost, note=splits.get(pipe, outcome.trouble)
            )


def luad_like(samples: int, genes: int, rng: np.random.Generator) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Names and values with tcga_luad's genes and correlations, and which samples are cases.

    The outcome is drawn from a few genes, since classes that separate would end most fits early.
    """
    luad = cohort("tcga_luad", outcome="tissue")
    real = np.nan_to_num(luad.values())
    columns = np.resize(np.argsort(-real.var(axis=0)), genes)
    names = [*luad.features.index[columns[: real.shape[1]]], *(f"G{i}" for i in range(real.shape[1], genes))]
    real = real[:, columns]
    values = rng.normal(size=(samples, len(real))) @ (real - real.mean(axis=0)) / np.sqrt(len(real))
    values += real.mean(axis=0) + rng.normal(0, 0.3, values.shape)
    risk = values[:, :2000:100] @ rng.normal(size=20)
    risk = 2 * risk / risk.std() + rng.logistic(size=samples)
    return names, values, risk > np.quantile(risk, 0.8)


def write_cohort(folder: Path, samples: int, genes: int) -> None:
    """Files like the example's."""
    rng = np.random.default_rng(0)
    names, values, is_case = luad_like(samples, genes, rng)
    index = pd.Index([f"S{i}" for i in range(samples)], name="sample")
    clinical = {
        "tissue": np.where(is_case, "normal", "tumor"),
        "patient": index,
        "age": rng.integers(40, 80, samples),
        "bmi": rng.normal(28, 4, samples).round(1),
    }
    pd.DataFrame(clinical, index).to_csv(folder / "clinical.tsv", sep="\t")
    line = "%s" + "\t%.3f" * samples + "\n"
    with (folder / "expression.tsv").open("w") as file:
        file.write("\t".join(["gene", *index]) + "\n")
        file.writelines(line % (name, *row.tolist()) for name, row in zip(names, values.T, strict=True))


def at_size(
    folder: Path, samples: int, genes: int, top: int, ontologies: str, limit: int
) -> Iterator[Comparison]:
    folder.mkdir()
    write_cohort(folder, samples, genes)
    sets = [data("genesets", f"go_{part}.gmt").read_text() for part in ontologies.split()]
    (folder / "go.gmt").write_text("".join(sets))
    edits = {
        r"\.tsv\.gz": ".tsv",
        r"go_cc\.gmt": "go.gmt",
        r"--top \d+": f"--top {top}",
        r" --samples \d+": "",
        r"(?<=genotypes) --features \d+": f" --features {genes}",
        r"simulate": f"simulate --samples {samples}",
    }
    # On the most data, a ridge on every gene would hide the step before it.
    model = "prefilter --top 100 | fit-model" if samples * genes > 10**7 else "fit-model"
    yield from every_tool(folder, Size(f"{samples:,} x {genes:,}, top {top:,}", limit, edits, model))


@case
def every_tool_small(scratch):
    time_process("pathsieve example -o files", cwd=scratch)
    yield from every_tool(scratch / "files", Size("the example", 120, {}))


@case
def every_tool_paper(scratch):
    yield from at_size(scratch / "paper", 500, 16_000, 3000, "bp", 120)


@case
def every_tool_tall(scratch):
    yield from at_size(scratch / "tall", 10_000, 3000, 300, "bp cc mf", 60)


@case
def every_tool_wide(scratch):
    yield from at_size(scratch / "wide", 560, 20_000, 20_000, "bp cc mf", 60)
