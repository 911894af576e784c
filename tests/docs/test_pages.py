"""The manual's commands run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIALS = [ROOT / "docs" / "command-line.md", *sorted((ROOT / "docs" / "tutorials").glob("*.md"))]


def script_of(page):
    """Its fenced bash and python blocks, in order, as one shell script."""
    blocks = re.findall(r"^```(bash|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    assert blocks
    parts = [code if language == "bash" else f"python - <<'END'\n{code}END\n" for language, code in blocks]
    return "set -e\n" + "".join(parts)


@pytest.mark.slow
@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_a_tutorial_runs_as_written(page, shell):
    done = shell(script_of(page))
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_the_example_plugin_does_what_its_page_says(shell, tmp_path):
    site = tmp_path / "site"
    install = ["uv", "pip", "install", "-q", "--no-deps", "-p", sys.executable, "--target", site]
    subprocess.run([*install, ROOT / "examples" / "plugin"], check=True)
    done = shell(
        f"PATH=$PATH:{site}/bin\n" + script_of(ROOT / "docs" / "plugins.md"),
        PYTHONPATH=os.pathsep.join([str(site), *sys.path]),
    )
    assert done.returncode == 0, done.stderr
    assert re.search(r"\troc_auc\t.*\twinsorize \| fit-model --model centroid\n", done.stdout)
    assert "results/report.html\nfeature\tlow\thigh\n" in done.stdout


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_conda_recipe_has_the_package_s_version_and_dependencies():
    import tomllib

    import yaml

    from pathsieve import __version__

    recipe = yaml.safe_load((ROOT / "packaging" / "conda" / "recipe.yaml").read_text())
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    listed = {
        line.replace(" ", "").replace("-base", "").removeprefix("python-")
        for line in recipe["requirements"]["run"]
    }
    assert recipe["package"]["version"] == __version__
    assert {name.partition(">")[0] for name in set(wanted) - listed} == {"numba"}
