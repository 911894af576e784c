"""A Nextflow module for each tool, and the pipeline's parameters."""

import json
from collections.abc import Sequence
from string import Template

from pathsieve import __version__, registry
from pathsieve.declarations.flags import help_of
from pathsieve.declarations.options import FILE_KINDS
from pathsieve.declare import Tool
from pathsieve.generate import nextflow_schema

_NOTICE = "Generated from the declarations by `python -m pathsieve.generate nextflow`."
_DATASETS = {
    "nothing": ("", ""),
    "dataset": (" path(dataset, stageAs: 'input.h5ad'),", " ${dataset}"),
    "datasets": (" path(datasets, stageAs: 'input*.h5ad'),", " ${datasets}"),
}
_SUFFIXES = {
    "dataset": ".h5ad",
    "table": ".tsv",
    "text": ".txt",
    "document": ".${options.format ?: 'html'}",
    "folder": "",
}


class _Groovy(Template):
    delimiter = "@"


# JSON is one line that starts with a brace, so no value can end the quoted here-document.
# Reading `task.maxRetries` here would make Nextflow settle the error strategy before the task runs.
_MODULE = _Groovy(r'''// @notice
process @process {
    tag "${[meta.analysis, meta.id].findAll().join(' ')}"
    label '@label'

    conda 'pathsieve=@version'
    container 'pathsieve:@version'

    input:
    tuple val(meta),@datasets val(options), path(files)

    output:
    tuple val(meta), path("${task.ext.prefix ?: meta.id}@suffix"), emit: @emit
    path 'versions.yml', emit: versions

    script:
    def args = task.ext.args ?: ''
    def result = "${task.ext.prefix ?: meta.id}@suffix"
    """
    cat > .options.json <<'END_OPTIONS'
    ${groovy.json.JsonOutput.toJson(options)}
    END_OPTIONS

    status=0
    set -o pipefail
    pathsieve @name@arguments \\
        --options-file .options.json \\
        --seed ${meta.seed ?: 0} \\
        --threads ${task.cpus} \\
        --output ${result} \\
        ${args} \\
        2>&1 | tee .messages >&2 || status=\$?

    # Work that was refused for lack of memory ends like work that was killed for it, and is retried.
    if ${task.attempt < (task.ext.attempts ?: 1)} && grep -qE 'Not enough memory|MemoryError' .messages; then
        exit 137
    fi

    printf '"%s":\\n    pathsieve: %s\\n' '${task.process}' "\$(pathsieve --version | cut -d ' ' -f 2)" \\
        > versions.yml
    exit \$status
    """

    stub:
    """
    @create ${task.ext.prefix ?: meta.id}@suffix
    printf '"%s":\\n    pathsieve: @version\\n' '${task.process}' > versions.yml
    """
}
''')


def files(tools: Sequence[Tool]) -> dict[str, str]:
    """Given only some tools, such as a plugin's, this leaves the pipeline's parameters alone."""
    texts = {}
    for tool in tools:
        folder = f"modules/local/pathsieve/{tool.name.replace('-', '_')}"
        texts[f"{folder}/main.nf"] = _module(tool)
        texts[f"{folder}/meta.yml"] = _description(tool)
    if {tool.name for tool in tools} >= set(registry.names(registry.TOOLS)):
        schema = nextflow_schema.schema()
        texts["nextflow_schema.json"] = json.dumps(schema, indent=2) + "\n"
        defaults = [
            f"    {name} = {json.dumps(rule.get('default'))}"
            for group in schema["$defs"].values()
            for name, rule in group["properties"].items()
        ]
        texts["conf/params.config"] = "\n".join([f"// {_NOTICE}", "params {", *defaults, "}", ""])
    return texts


def _process_name(tool: Tool) -> str:
    return "PATHSIEVE_" + tool.name.upper().replace("-", "_")


def _module(tool: Tool) -> str:
    datasets, arguments = _DATASETS[tool.reads]
    return _MODULE.substitute(
        notice=_NOTICE,
        process=_process_name(tool),
        name=tool.name,
        # Tools that ask something of their data go on to compute with it; the rest mostly read and write.
        label="process_medium" if tool.needs else "process_low",
        version=__version__,
        datasets=datasets,
        arguments=arguments,
        suffix=_SUFFIXES[tool.writes],
        emit=tool.writes,
        create="mkdir" if tool.writes == "folder" else "touch",
    )


def _description(tool: Tool) -> str:
    """nf-core's meta.yml. Texts are quoted as JSON, which YAML reads."""

    def entry(name: str, kind: str, description: str) -> list[str]:
        return [f"  - {name}:", f"      type: {kind}", f"      description: {json.dumps(description)}"]

    meta = entry("meta", "map", "`id` names the task and its output, and `seed` sets the random numbers.")
    named = ", ".join(parameter.name for parameter in tool.parameters if parameter.kind in FILE_KINDS)
    lines = [
        f"# {_NOTICE}",
        f"name: {_process_name(tool).lower()}",
        f"description: {json.dumps(tool.summary)}",
        "input:",
        *meta,
        *([] if tool.reads == "nothing" else entry(tool.reads, "file", "AnnData, as pathsieve writes it.")),
        *entry("options", "map", "The tool's options by name. They reach it as JSON."),
        *(["      keys:"] if tool.parameters else []),
        *(
            f"        {json.dumps(parameter.name)}: {json.dumps(help_of(parameter))}"
            for parameter in tool.parameters
        ),
        *entry("files", "file", f"The files that these options name: {named}." if named else "Give `[]`."),
        "output:",
        *meta,
        *entry(tool.writes, "directory" if tool.writes == "folder" else "file", "What the tool writes."),
        *entry("versions", "file", "The version of pathsieve."),
    ]
    return "\n".join(lines) + "\n"
