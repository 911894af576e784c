#!/usr/bin/env nextflow

include { checkedAnalyses ; helpText } from './subworkflows/local/parameters'
include { claimResults ; tellFailures } from './subworkflows/local/reporting'
include { PATHSIEVE } from './workflows/pathsieve'

workflow {
    def schema = new groovy.json.JsonSlurper().parseText(file("${projectDir}/nextflow_schema.json").text)
    if (params.help.toString().toBoolean()) {
        log.info(helpText(schema))
    }
    else {
        def analyses = checkedAnalyses(params, schema)
        def outdir = file(analyses.first().execution.outdir)
        claimResults(outdir, analyses)
        PATHSIEVE(analyses)
        workflow.onComplete = {
            tellFailures(outdir.resolve('pipeline_info'))
        }
    }
}
