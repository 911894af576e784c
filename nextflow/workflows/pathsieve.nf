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
    settings // the checked parameters, by their group in the schema

    main:
    def seeded = settings.execution.subMap(['seed'])
    def given = settings.cohort.input
    def comparison = settings.comparison.findAll { name, _value -> name != 'recipe_files' }
    def auxiliary = filesIn(settings.grid) + (settings.comparison.recipe_files ?: [])

    def imports = given ? [] : [taskInput(seeded + [id: 'imported'], [], settings.cohort, companionsOf(settings.cohort))]
    def imported = PATHSIEVE_IMPORT(channel.fromList(imports))
    def ch_cohort = given ? channel.value(given) : imported.dataset.map { _meta, dataset -> dataset }

    def planned = PATHSIEVE_PLAN(
        ch_cohort.map { cohort -> taskInput(seeded + [id: 'plan'], [cohort], [comparison: comparison] + settings.grid, auxiliary) }
    )
    def ch_plan = ch_cohort.combine(planned.text.map { _meta, text -> new groovy.json.JsonSlurper().parseText(text.text) })

    def validated = PATHSIEVE_CROSS_VALIDATE(
        ch_plan.flatMap { cohort, plan ->
            plan.tasks.collect { one -> taskInput(seeded + [id: one.id], [cohort], comparison + one.options, auxiliary) }
        }
    )
    def ch_scored = validated.dataset
        .map { _meta, dataset -> dataset }
        .toSortedList { first, second -> first.name <=> second.name }
        .map { scored -> [scored: scored ?: error('Every task that fits a model failed.')] }
    def compared = PATHSIEVE_RUN(
        ch_plan
            .combine(ch_scored)
            .map { cohort, plan, scored -> taskInput(seeded + [id: 'comparison'], [cohort], comparison + plan.gather + scored, auxiliary) }
    )

    def ch_model = compared.folder.map { _meta, folder -> folder.resolve('model.h5ad') }
    def enriched = PATHSIEVE_ENRICH(analysisOf(ch_model, seeded + [id: 'enrich'], settings.final_model.enrich))
    def survived = PATHSIEVE_SURVIVAL(analysisOf(ch_model, seeded + [id: 'survival'], settings.final_model.survival))
    def reported = PATHSIEVE_REPORT(enriched.dataset.mix(survived.dataset).map { meta, dataset -> taskInput(meta, [dataset], [:], []) })

    def ch_versions = imported.versions.mix(
        planned.versions,
        validated.versions,
        compared.versions,
        enriched.versions,
        survived.versions,
        reported.versions,
    )
    saveVersions(ch_versions, file(settings.execution.outdir).resolve('pipeline_info'))

    emit:
    compared.folder // [meta, folder]
}

// PLINK's .bed and .pgen files are read with the files beside them.
def companionsOf(cohort) {
    def endings = ['bim', 'fam', 'pvar', 'pvar.zst', 'psam'].findAll { ending -> !cohort[ending] }
    return filesIn(cohort.genotypes)
        .collectMany { path -> endings.collect { ending -> path.resolveSibling("${path.baseName}.${ending}") } }
        .findAll { path -> path.exists() }
}

// The task of a tool to run on the final model. `asked` is its options, true, or nothing.
def analysisOf(ch_model, meta, asked) {
    return ch_model
        .filter { _model -> asked as boolean }
        .map { model -> taskInput(meta, [model], asked instanceof Map ? asked : [:], []) }
}
