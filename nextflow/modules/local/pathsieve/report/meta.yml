# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_report
description: "Write a report: the findings in plain words, then the evidence and the methods."
input:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - datasets:
      type: file
      description: "AnnData, as pathsieve writes it."
  - options:
      type: map
      description: "The tool's options by name. They reach it as JSON."
      keys:
        "format": "One offline page, or a PDF without its longest tables. By default html, or pdf for -o NAME.pdf."
        "title": "A title; by default it names the outcome."
  - files:
      type: file
      description: "Give `[]`."
output:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - document:
      type: file
      description: "What the tool writes."
  - versions:
      type: file
      description: "The version of pathsieve."
