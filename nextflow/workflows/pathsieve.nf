// Import, score each recipe in each split, then report and fit the best on all samples.

include { filesIn } from '../subworkflows/local/parameters'
include { taskInput } from '../subworkflows/local/tasks'
include { saveVersions } from '../subworkflows/local/reporting'
include { PATHSIEVE_IMPORT } from '../modules/local/pathsieve/import'
include { PATHSIEVE_PLAN } from '../modules/local/pathsieve/plan'
include { PATHSIEVE_CROSS_VALIDATE } from '../modules/local/pathsieve/cross_validate'
include { PATHSIEVE_RUN } from '../modules/local/pathsieve/run'
include { PATHSIEVE_ENRICH } from '../modules/local/pathsieve/enrich'
include { PATHSIEVE_SURVIVAL } from '../modules/local/pathsieve/survival'
include { PATHSIEVE_REPORT } from '../modules/local/pathsieve/report'

workflow PATHSIEVE {
    take:
    analyses // the checked parameters of each, by their group in the schema

    main:
    def named = analyses.collectEntries { analysis -> [analysis.name, analysis] }
    def ready = analyses.findAll { analysis -> analysis.cohort.input }

    def imported = PATHSIEVE_IMPORT(
        channel.fromList(analyses - ready).map { one -> taskInput(metaOf(one, 'imported'), [], one.cohort, companionsOf(one.cohort)) }
    )
    def ch_cohorts = imported.dataset
        .map { meta, cohort -> [meta.analysis, cohort] }
        .mix(channel.fromList(ready).map { one -> [one.name, one.cohort.input] })

    def planned = PATHSIEVE_PLAN(
        ch_cohorts.map { name, cohort -> comparing(named[name], 'plan', cohort, [comparison: optionsOf(named[name])] + named[name].grid) }
    )
    def ch_plans = ch_cohorts.join(planned.text.map { meta, plan -> [meta.analysis, new groovy.json.JsonSlurper().parseText(plan.text)] })

    def validated = PATHSIEVE_CROSS_VALIDATE(
        ch_plans.flatMap { name, cohort, plan ->
            plan.tasks.collect { one -> comparing(named[name], one.id, cohort, optionsOf(named[name]) + one.options) }
        }
    )
    def ch_scored = validated.dataset.map { meta, dataset -> [meta.analysis, dataset] }.groupTuple(sort: { dataset -> dataset.name })
    def compared = PATHSIEVE_RUN(
        ch_plans.join(ch_scored, remainder: true).map { name, cohort, plan, scored ->
            def gathered = [scored: scored ? scored.toList() : error("Every task that fits a model failed. ${name}")]
            comparing(named[name], 'comparison', cohort, optionsOf(named[name]) + plan.gather + gathered)
        }
    )

    def ch_models = compared.folder.map { meta, folder -> [named[meta.analysis], folder.resolve('model.h5ad')] }
    def enriched = PATHSIEVE_ENRICH(onFinalModel(ch_models, 'enrich'))
    def survived = PATHSIEVE_SURVIVAL(onFinalModel(ch_models, 'survival'))
    def reported = PATHSIEVE_REPORT(enriched.dataset.mix(survived.dataset).map { meta, dataset -> taskInput(meta, [dataset], [:], []) })

    def ch_versions = imported.versions.mix(
        planned.versions,
        validated.versions,
        compared.versions,
        enriched.versions,
        survived.versions,
        reported.versions,
    )
    saveVersions(ch_versions, file(analyses.first().execution.outdir).resolve('pipeline_info'))

    emit:
    compared.folder // [meta, folder]
}

def metaOf(analysis, id) {
    return [id: id, analysis: analysis.name, seed: analysis.execution.seed]
}

def optionsOf(analysis) {
    return analysis.comparison.findAll { name, _value -> name != 'recipe_files' }
}

// A task that may read any file that the recipes name.
def comparing(analysis, id, cohort, options) {
    return taskInput(metaOf(analysis, id), [cohort], options, filesIn([analysis.grid, analysis.comparison.subMap(['recipe', 'recipe_files'])]))
}

// PLINK's .bed and .pgen files are read with the files beside them.
def companionsOf(cohort) {
    def endings = ['bim', 'fam', 'pvar', 'pvar.zst', 'psam'].findAll { ending -> !cohort[ending] }
    return filesIn(cohort.genotypes)
        .collectMany { path -> endings.collect { ending -> path.resolveSibling("${path.baseName}.${ending}") } }
        .findAll { path -> path.exists() }
}

// The tasks of a tool whose parameter asks for it, by holding its options or true.
def onFinalModel(ch_models, tool) {
    return ch_models
        .filter { analysis, _model -> analysis.final_model[tool] as boolean }
        .map { analysis, model ->
            def asked = analysis.final_model[tool]
            taskInput(metaOf(analysis, tool), [model], asked instanceof Map ? asked : [:], [])
        }
}
