#!/usr/bin/env nextflow

include { checkedParameters ; helpText } from './subworkflows/local/parameters'
include { claimResults ; tellFailures } from './subworkflows/local/reporting'
include { PATHSIEVE } from './workflows/pathsieve'

workflow {
    def schema = new groovy.json.JsonSlurper().parseText(file("${projectDir}/nextflow_schema.json").text)
    if (params.help.toString().toBoolean()) {
        log.info(helpText(schema))
    }
    else {
        def settings = checkedParameters(params, schema)
        def outdir = file(settings.execution.outdir)
        claimResults(outdir, settings.cohort.input == null)
        PATHSIEVE(settings)
        workflow.onComplete = {
            tellFailures(outdir.resolve('pipeline_info'))
        }
    }
}
