// Check the parameters against nextflow_schema.json before any task starts.

// Each analysis, with its parameters by group and in their declared types. All mistakes are told at once.
def checkedAnalyses(given, schema) {
    def groups = schema['$defs'].collectEntries { name, group -> [name, group['properties']] }
    def rules = groups.values().sum()
    def problems = repeatedParameters()
    def common = checkedObject('', withoutOthers(given, rules), rules, problems)
    def rows = common.sheet ? sheetRows(common.sheet, groups.execution.keySet(), problems) : ['': [:]]
    def isSound = problems.isEmpty()
    def analyses = rows.collect { name, cells ->
        def own = []
        def settings = common + checkedObject('', cells, rules, own)
        problems.addAll((own || !isSound ? own : conflicts(settings, groups, file(common.outdir).resolve(name))).collect { problem -> name ? "${name}: ${problem}" : problem })
        groups.collectEntries { title, group -> [title, settings.subMap(group.keySet())] } + [name: name]
    }
    if (problems) {
        error("Check the parameters, which --help lists:\n" + problems.collect { problem -> "  * ${problem}" }.join('\n'))
    }
    return analyses
}

// The filled cells of each row, by the row's name.
def sheetRows(sheet, sharedByAll, problems) {
    def rows = sheet
        .splitCsv(header: true, quote: '"', strip: true, charset: 'UTF-8', sep: sheet.extension == 'csv' ? ',' : '\t')
        .collect { row -> row.findAll { _column, cell -> cell }.collectEntries { column, cell -> [column.replace('\uFEFF', ''), cell] } }
        .findAll()
    def names = rows.collect { row -> row.name ?: '' }
    if (!rows || names.any { name -> !(name ==~ /\w[\w-]*/) || name == 'pipeline_info' || names.count(name) > 1 }) {
        problems << "--sheet needs a column called name, with a different name of letters, digits, _ and - in each row."
        return [:]
    }
    rows.collectMany { row -> row.keySet() }.unique().intersect(sharedByAll).each { column ->
        problems << "--${column} is the same for all analyses, so it cannot be a column of --sheet."
    }
    return rows.collectEntries { row -> [row.name, row.findAll { column, _cell -> column != 'name' }] }
}

// The names of the parameters on the command line. Text in quotes is a value.
def typedNames() {
    return workflow.commandLine.replaceAll(/'[^']*'/, '').findAll(/(?<= --)\w[\w.-]*/)
}

// Nextflow keeps only the last value.
def repeatedParameters() {
    return typedNames()
        .countBy { name -> name }
        .findAll { _name, count -> count > 1 }
        .collect { name, _count -> "--${name} is given twice. Give it once: a list takes commas, or goes in a -params-file." }
}

// An institution's config sets parameters of its own. Only what the user gave can be a mistake.
def withoutOthers(given, rules) {
    def inFile = workflow.commandLine.find(/ -params-file[ =]('[^']*'|\S+)/) { _all, path -> file(path.replace("'", '')).text } ?: ''
    def typed = typedNames().collect { name -> name.tokenize('.').first() } + inFile.findAll(/[\w-]+(?=["']?\s*:)/)
    def others = given.keySet().findAll { name -> !(name in typed) && !meantBy(name, rules) }
    if (others) {
        log.info("The configuration's parameters ${others.join(', ')} are not this pipeline's.")
    }
    return given.findAll { name, _value -> !(name in others) }
}

def meantBy(name, rules) {
    return rules.keySet().find { known -> known.replace('_', '').equalsIgnoreCase(name.replaceAll('[-_]', '')) }
}

def helpText(schema) {
    def sections = schema['$defs'].values().collect { group ->
        def lines = group['properties'].collect { name, rule ->
            def one = rule['items'] ?: rule
            def choices = (one.anyOf?.first() ?: one)['enum'] ?: rule['properties']?.keySet()?.collect { key -> ".${key}" }
            def notes = [choices?.join(' '), rule.containsKey('default') ? "default: ${rule['default']}" : null].findAll()
            "  --${name.padRight(16)} ${rule.description}${notes ? ' [' + notes.join('; ') + ']' : ''}"
        }
        ([group.title] + lines).join('\n')
    }
    return sections.join('\n\n')
}

def conflicts(settings, groups, folder) {
    def found = []
    def importing = settings.keySet().findAll { name -> name != 'input' && groups.cohort.containsKey(name) }
    if (settings.input && importing) {
        found << "--input is imported already, so leave out --${importing.join(', --')}."
    }
    if (!settings.input && !settings.expression && !settings.genotypes) {
        found << 'Give a cohort with --expression, --genotypes or --input.'
    }
    else if (!settings.input && !settings.outcome && !settings.time) {
        found << 'Name the column to predict with --outcome, or with --time and --event.'
    }
    def replaced = (['comparison', 'final_model'] + (settings.input ? [] : ['cohort.h5ad'])).collect { name -> folder.resolve(name).normalize() }
    filesIn(settings).findAll { path -> replaced.any { output -> path.normalize().startsWith(output) } }.each { path ->
        found << "The results would replace ${path}, which is also an input. Choose another --outdir."
    }
    filesIn(settings).unique().groupBy { path -> path.name }.each { name, paths ->
        if (paths.size() > 1) {
            found << "Two files are called ${name}, and tasks know files by name. Rename one of ${paths.join(' and ')}."
        }
    }
    return found
}

def checkedObject(prefix, given, rules, problems) {
    def checked = [:]
    given.each { name, value ->
        if (!rules.containsKey(name)) {
            def meant = meantBy(name, rules)
            problems << "There is no --${prefix}${name}.${meant ? ' Did you mean --' + prefix + meant + '?' : ''}"
        }
        else if (value != null) {
            checked[name] = checkedValue(prefix + name, value, rules[name], problems)
        }
    }
    return checked
}

def checkedValue(name, value, rule, problems) {
    if (rule['properties'] != null && value instanceof Map) {
        return checkedObject(name + '.', value, rule['properties'], problems)
    }
    if (rule['items']) {
        // The tools split free text at its commas themselves, where the option calls for it.
        if (rule['items'] == [type: 'string'] && !(value instanceof List)) {
            return checkedValue(name, value, rule['items'], problems)
        }
        def items = value instanceof List ? value : value.toString().tokenize(',').collect { item -> item.trim() }
        if (!items) {
            problems << "--${name} is empty."
        }
        return items.collect { item -> checkedValue(name, item, rule['items'], problems) }
    }
    def rules = rule.anyOf ?: [rule]
    def isSingle = !(value instanceof Map || value instanceof List)
    def result = rules.collect { one -> isSingle ? converted(value.toString(), one) : null }.find { one -> one != null }
    if (result == null) {
        problems << "--${name} takes ${rules.collect { one -> wanted(name, one) }.join(' or ')}, not '${value}'."
    }
    return result
}

// The text in the rule's type, or null if it breaks the rule.
def converted(text, rule) {
    def types = [rule.type].flatten()
    if (rule.format == 'file-path') {
        // Nextflow writes staged names into a shell script without escaping these.
        def path = text && !(text =~ '[$*?\\[\\]{}\\n\\t]') ? file(text) : null
        return path?.isFile() ? path : null
    }
    if (rule.format == 'named-file-path') {
        def parts = text.split('=', 2)
        def path = parts.size() == 2 ? converted(parts[1], [format: 'file-path']) : null
        return path ? [name: parts[0], namedFile: path] : null
    }
    if ('boolean' in types) {
        return ['true': true, 'false': false][text.toLowerCase()]
    }
    if ('integer' in types || 'number' in types) {
        def number = 'integer' in types ? (text.isLong() ? text.toLong() : null) : (text.isBigDecimal() ? text.toBigDecimal() : null)
        return number != null && withinBounds(number, rule) ? number : null
    }
    def fits = 'string' in types && (!rule['enum'] || text in rule['enum']) && (!rule.pattern || text ==~ rule.pattern)
    return fits ? text : null
}

def withinBounds(number, rule) {
    return [
        rule.minimum == null || number >= rule.minimum,
        rule.maximum == null || number <= rule.maximum,
        rule.exclusiveMinimum == null || number > rule.exclusiveMinimum,
        rule.exclusiveMaximum == null || number < rule.exclusiveMaximum,
    ].every()
}

def wanted(name, rule) {
    if (rule.format == 'file-path') {
        return 'a file that exists, with none of $*?[]{} in its path'
    }
    if (rule.format == 'named-file-path') {
        return 'NAME=FILE, with a file that exists'
    }
    if (rule['properties'] != null) {
        return "options, such as --${name}.${rule['properties'].keySet().first()} VALUE"
    }
    if (rule['enum']) {
        return "one of ${rule['enum'].join(', ')}"
    }
    def kinds = [boolean: 'true or false', integer: 'a whole number', number: 'a number', string: rule.pattern ? "a value like ${rule['default']}" : 'one text']
    def bounds = [minimum: 'at least', maximum: 'at most', exclusiveMinimum: 'above', exclusiveMaximum: 'below']
    return ([kinds[rule.type]] + bounds.findAll { key, _words -> rule[key] != null }.collect { key, words -> "${words} ${rule[key]}" }).join(', ')
}

def filesIn(value) {
    if (value instanceof Path) {
        return [value]
    }
    def parts = value instanceof Map ? value.values() : value instanceof List ? value : []
    return parts.collectMany { part -> filesIn(part) }
}
