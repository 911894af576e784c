// Generated from the declarations by `python -m pathsieve.generate nextflow`.
process PATHSIEVE_PLAN {
    tag "${[meta.analysis, meta.id].findAll().join(' ')}"
    label 'process_medium'

    conda 'pathsieve=0.2.0'
    container 'pathsieve:0.2.0'

    input:
    tuple val(meta), path(dataset, stageAs: 'input.h5ad'), val(options), path(files)

    output:
    tuple val(meta), path("${task.ext.prefix ?: meta.id}.txt"), emit: text
    path 'versions.yml', emit: versions

    script:
    def args = task.ext.args ?: ''
    def result = "${task.ext.prefix ?: meta.id}.txt"
    """
    cat > .options.json <<'END_OPTIONS'
    ${groovy.json.JsonOutput.toJson(options)}
    END_OPTIONS

    status=0
    set -o pipefail
    pathsieve plan ${dataset} \\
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
    touch ${task.ext.prefix ?: meta.id}.txt
    printf '"%s":\\n    pathsieve: 0.2.0\\n' '${task.process}' > versions.yml
    """
}
