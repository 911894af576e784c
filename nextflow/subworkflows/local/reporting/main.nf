// What a run tells about itself.

def saveVersions(ch_versions, folder) {
    def engine = "Workflow:\n    ${workflow.manifest.name}: ${workflow.manifest.version}\n    Nextflow: ${workflow.nextflow.version}\n"
    return ch_versions
        .map { path -> path.text }
        .unique()
        .mix(channel.of(engine.toString()))
        .collectFile(name: 'software_versions.yml', storeDir: folder, sort: true)
}

// Publishing replaces whole files and folders, so stop if that would cost one that we did not write.
def claimResults(outdir, analyses) {
    def mark = outdir.resolve('pipeline_info/failures.txt')
    def foreign = analyses.collectMany { analysis ->
        def folder = outdir.resolve(analysis.name)
        def published = (['final_model'] + (analysis.cohort.input ? [] : ['cohort.h5ad'])).collect { name -> folder.resolve(name) }
        (mark.exists() ? [] : published.findAll { path -> path.exists() }) + usersFilesIn(folder.resolve('comparison'))
    }
    if (foreign) {
        error("The results would replace what the pipeline did not write, or what has changed since: ${foreign.take(5).join(', ')}. Choose another --outdir, or move those away.")
    }
    mark.parent.mkdirs()
    mark.text = ''
}

// `run` lists its own files with their checksums.
def usersFilesIn(folder) {
    def listing = folder.resolve('.pathsieve-run.sha256')
    def listed = listing.exists() ? listing.readLines() : []
    def found = []
    if (folder.isDirectory()) {
        folder.eachFileRecurse { path -> found << path }
    }
    return found.findAll { path ->
        path.isFile() && path != listing && !listed.contains("${checksumOf(path)}  ${folder.relativize(path)}".toString())
    }
}

def checksumOf(path) {
    def digest = java.security.MessageDigest.getInstance('SHA-256')
    path.eachByte(1048576) { buffer, length -> digest.update(buffer, 0, length) }
    return digest.digest().encodeHex().toString()
}

// Nextflow shows no message of a task whose failure it ignores.
def tellFailures(folder) {
    def trace = folder.resolve('trace.tsv')
    def failed = trace
        .splitCsv(sep: '\t', header: true)
        .groupBy { row -> row.name }
        .values()
        .findAll { attempts -> attempts.every { row -> row.status == 'FAILED' } }
        .collect { attempts -> attempts.last() }
    def lines = failed.collect { row ->
        def messages = file(row.workdir).resolve('.command.err')
        def last = messages.exists() ? messages.readLines().reverse().find { line -> line =~ '[Ee]rror' } : null
        "${row.name}, status ${row.exit}: ${last ?: 'it left no error message'}\n    ${row.workdir}\n"
    }
    folder.resolve('failures.txt').text = lines.join()
    if (lines) {
        log.warn("Tasks that failed (${lines.size()}; all are in ${folder.resolve('failures.txt')}):\n${lines.take(5).join()}")
    }
}
