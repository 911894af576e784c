"""Write generated files, or check that those on disk are current."""

import importlib
from pathlib import Path

import click

from pathsieve import registry
from pathsieve.errors import UserError


@click.command()
@click.argument("kind", type=click.Choice(["galaxy", "nextflow", "reference", "stubs"]))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--tool", "names", multiple=True, help="Only this tool, such as a plugin's. Repeatable.")
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file is stale.")
def generate(kind: str, folder: Path, names: tuple[str, ...], check: bool) -> None:
    """Write Galaxy wrappers, Nextflow modules, reference pages or stubs for the installed tools to FOLDER."""
    try:
        tools = [registry.tool(name) for name in names or registry.names(registry.TOOLS)]
    except UserError as error:
        raise click.ClickException(str(error)) from error
    wanted = {
        folder / name: text
        for name, text in importlib.import_module(f"pathsieve.generate.{kind}").files(tools).items()
    }
    stale = [path for path, text in wanted.items() if not path.exists() or path.read_text("utf-8") != text]
    if check and stale:
        raise click.ClickException(f"Stale: {', '.join(map(str, stale))}. Run this again without --check.")
    for path in stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(wanted[path], "utf-8")


if __name__ == "__main__":
    generate()
