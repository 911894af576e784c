import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from pathsieve import registry
from pathsieve.data import Matrix
from pathsieve.declare import step
from pathsieve.recipes import Step
from pathsieve.steps import Learned
from pathsieve.testing import check_method, check_tool, contract
from pathsieve.testing.examples import run_pipe, steps_in

HOSTS = {registry.FILTERS: "prefilter", registry.SAMPLERS: "resample", registry.MODELS: "fit-model"}
METHODS = [(tool, name) for group, tool in HOSTS.items() for name in registry.names(group)]


@pytest.mark.slow
@pytest.mark.parametrize("name", registry.names(registry.TOOLS))
def test_every_tool_keeps_the_contract(name):
    check_tool(name)


@pytest.mark.slow
@pytest.mark.parametrize(("tool", "name"), METHODS)
def test_every_method_keeps_the_contract(tool, name):
    check_method(tool, name)


def test_a_step_cannot_reach_the_held_out_rows():
    @step(example="peek")
    def peek(train, context):
        """Reads the stored array, past the accessor."""
        assert train.matrix.values.base is None
        return Learned("peeked", "features", state={"values": train.matrix.values})

    data = run_pipe(steps_in("simulate --design noise --samples 40 --features 5 | split"))
    assert peek(data).steps[-1].state["values"].tolist() == data.training.values().tolist()


def test_the_contract_catches_learning_while_applying():
    @step(example="top")
    def top(train, context):
        """Marks a feature by every row that it is applied to."""
        return Learned("marked", "nothing")

    @top.applies
    def _(data, state):
        return replace(data, features=data.features.assign(highest=data.values().max(axis=0)))

    steps = [*steps_in("simulate --design noise --samples 40 --features 5"), Step(top, {})]
    with pytest.raises(AssertionError, match="depends on held-out rows"):
        contract._check_pipe(steps)


def test_the_contract_catches_scaling_by_the_batch():
    @step(example="center")
    def center(train, context):
        """Centres on whatever rows it is applied to."""
        return Learned("centred", "nothing")

    @center.applies
    def _(data, state):
        values = data.values()
        test = (data.samples["split"] == "test").to_numpy()
        values[test] -= values[test].mean(axis=0)
        return replace(data, matrix=Matrix.of(values))

    steps = [*steps_in("simulate --design noise --samples 40 --features 5"), Step(center, {})]
    with pytest.raises(AssertionError, match="alone and in a batch"):
        contract._check_pipe(steps)


def test_help_for_every_tool_loads_no_numerical_library():
    script = """
import sys
from pathsieve import registry
from pathsieve.cli.main import invoke
assert invoke(["--help"]) == 0
for name in registry.names(registry.TOOLS):
    assert invoke([name, "--help"]) == 0
sys.exit(", ".join({"numpy", "pandas", "numba", "h5py"} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_method_option_means_the_same_kind_of_value_in_every_method():
    for tool in registry.tools().values():
        merged = {
            parameter.name: (parameter.is_list, parameter.kind == "flag") for parameter in tool.parameters
        }
        for method in tool.methods.values():
            for parameter in method.own_parameters:
                assert (parameter.is_list, parameter.kind == "flag") == merged[parameter.name], parameter.name


KEPT = {
    "rows": lambda train: train.values().astype("float32"),
    "most of one feature": lambda train: np.append(np.sort(train.values()[3:, 1]), [0.5, 0.7]),
    "anything for each": lambda train: {"deep": [np.tanh(train.values().sum(axis=1)).tolist()]},
    "names": lambda train: dict.fromkeys(train.samples.index, 1),
}


@pytest.mark.parametrize("what", KEPT)
def test_the_contract_catches_a_value_for_each_patient_unless_it_is_declared(what):
    def check(**declared):
        @step(example="keep")
        def keep(train, context):
            """Keeps too much."""
            return Learned("kept", "features", state={"kept": KEPT[what](train)}, **declared)

        contract._check_pipe([*steps_in("simulate --design noise --samples 40 --features 5"), Step(keep, {})])

    with pytest.raises(AssertionError, match=r"a value for each patient in state\['kept'\]"):
        check()
    check(keeps_rows=True)
