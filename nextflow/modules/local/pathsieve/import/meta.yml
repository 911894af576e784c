# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_import
description: "Turn expression, genotype and clinical files into a dataset."
input:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - options:
      type: map
      description: "The tool's options by name. They reach it as JSON."
      keys:
        "expression": "Expression values: a table, workbook, h5ad, GCT, GEO series matrix or SOFT file, or a GDC archive. Several files, such as salmon's or STAR's for each sample, are put together as more samples; they must be on one scale. [repeatable]"
        "genotypes": "Genotypes, in place of expression: PLINK .bed, .pgen or .raw, VCF or BCF; calls or imputed dosages. Several files, such as one for each chromosome, are put together as more variants. [repeatable]"
        "assay": "Another kind of measurement of the same samples to predict from, as NAME=FILE: protein=protein.tsv. A sample that lacks it stays, with gaps that `impute` fills. [repeatable]"
        "copy_number": "Copy number by gene, for `copy-number-score`. To predict from it, give it to --assay."
        "clinical": "What is known of the samples or patients: a table, workbook, CLS or GEO file. [repeatable]"
        "outcome": "The column to predict. Without an outcome, the file is for `predict`."
        "positive": "The class to detect, by default the rarer of two. Of more than two, it is set against the rest; leave it out to tell all classes apart. With --event, the label of an event."
        "time": "The column of follow-up times, for a survival outcome. Name two if the time to the event and the time to the last contact are kept apart, as in days_to_death,days_to_last_follow_up."
        "event": "The column that tells an event (1, yes, dead) from censoring (0, no, alive)."
        "covariates": "Clinical columns to use beside the features."
        "group": "The column whose samples must stay in one fold. By default the patient, where a barcode, a column or near-identical values tell it; `none` turns that off."
        "where": "Keep only the samples with this value, as COLUMN=VALUE, or without it, as COLUMN!=VALUE. Repeat it for more values of one column, or for more columns. [repeatable]"
        "platform": "A table from probes or ids to genes: a GEO platform, a chip file or your own."
        "symbol_column": "The column of the matrix or platform that names the genes. By default one called Hugo_Symbol, Gene Symbol or the like."
        "duplicates": "What to do with rows that name the same gene. [default: mean]"
        "orientation": "How a table lies. `auto` goes by the names that match the clinical table. [default: auto]"
        "sample_column": "The column of sample names. By default the one that matches best."
        "outcome_type": "`auto` takes words as classes and measurements as continuous. A few whole numbers may be either, so say which. [default: auto]"
        "categorical": "Columns whose values are categories just as written, numbers too."
        "missing": "More spellings of a missing clinical value, such as unknown or -9."
        "not_missing": "Numbers that are real values, though they look like a code for missing, such as -9 or 999."
        "measure": "Which measure to read, where a file has several for each sample: TPM, or LFQ intensity. By default counts, or normalised intensities."
        "layer": "Which values of an h5ad file to read: X, raw or the name of a layer. By default X."
        "encoding": "How the text files are encoded. Excel on Windows writes windows-1252 for 'CSV', and utf-16 for 'Unicode Text'. [default: utf-8]"
        "clinical_encoding": "How the clinical tables are encoded, if not as the other files."
        "keep": "Keep only the samples listed in this file, one a line."
        "prefer_normal": "Of a patient with tumour and normal samples, keep only the normal."
        "bim": "The .bim or .pvar file, if not beside the genotypes; one for each genotype file. [repeatable]"
        "fam": "The .fam or .psam file, if not beside the genotypes."
        "variant_names": "Name variants by their ids, or as chromosome:position:allele:allele. [default: id]"
        "autosomes": "How many autosomes the species has, such as 29 for cattle. The next four numbers then mean X, Y, XY and MT, as in PLINK. By default the files tell, or else 22."
        "keep_failed_variants": "Keep the variants that the FILTER column marks as failed."
  - files:
      type: file
      description: "The files that these options name: expression, genotypes, assay, copy_number, clinical, platform, keep, bim, fam."
output:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - dataset:
      type: file
      description: "What the tool writes."
  - versions:
      type: file
      description: "The version of pathsieve."
