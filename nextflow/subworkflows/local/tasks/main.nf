// The inputs of the modules.

include { filesIn } from '../parameters'

// Files among the options are staged, and become their names. An option that is null is left out.
def taskInput(meta, datasets, options, moreFiles) {
    def named = options.findAll { _name, value -> value != null }.collectEntries { name, value -> [name, asOption(value)] }
    // -resume compares a map by its values alone, so the options' names go in as text.
    def described = meta + [options: named.keySet().join(' ')]
    return [described] + datasets + [named, (filesIn(options) + moreFiles).unique()]
}

// Another tool's options, such as --prefilter.top, travel as JSON text.
def asOption(value) {
    return value instanceof Map ? groovy.json.JsonOutput.toJson(byName(value)) : byName(value)
}

def byName(value) {
    if (value instanceof Map && value.namedFile) {
        return "${value.name}=${value.namedFile.name}".toString()
    }
    if (value instanceof Map) {
        return value.collectEntries { name, item -> [name, byName(item)] }
    }
    return value instanceof Path ? value.name : value instanceof List ? value.collect { item -> byName(item) } : value
}
