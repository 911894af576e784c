class: GalaxyWorkflow
label: "pathsieve: validate in another study"
doc: >-
  Builds a predictor in one study, from the genes that both measured, and scores it in the other.
  The other study's outcomes steer no choice.
license: MIT
creator:
  - class: Organization
    name: pathsieve
inputs:
  Expression:
    type: data
    doc: The study to learn from, as a table of human genes by samples.
    position: {left: 0, top: 0}
  Clinical table:
    type: data
    doc: One row for each of its samples, with the outcome and any covariates.
    position: {left: 0, top: 100}
  Other study's expression:
    type: data
    doc: It may come from another platform, and name its genes by other ids.
    position: {left: 0, top: 500}
  Other study's clinical table:
    type: data
    doc: It must name the outcome, its classes and the covariates as the first table does.
    position: {left: 0, top: 600}
  Outcome:
    type: string
    doc: The name of the clinical column to predict.
    position: {left: 0, top: 200}
  Positive class:
    type: string
    optional: true
    doc: The class to detect. By default the rarer one.
    position: {left: 0, top: 300}
  Covariates:
    type: string
    optional: true
    doc: Names of clinical columns, with commas between them, such as age,bmi.
    position: {left: 0, top: 400}
outputs:
  Report (web page):
    outputSource: Analyse/report_html
  Report (PDF):
    outputSource: Analyse/report_pdf
  Validation:
    outputSource: Analyse/validation_tsv
  Metrics:
    outputSource: Analyse/metrics_tsv
  More tables:
    outputSource: Analyse/more
  Fitted model:
    outputSource: Analyse/model_h5ad
steps:
  Import the other study:
    doc: Matches its samples to its clinical table.
    tool_id: pathsieve_import
    position: {left: 300, top: 500}
    in:
      expression: Other study's expression
      clinical: Other study's clinical table
      columns|outcome: Outcome
      columns|positive: Positive class
      columns|covariates: Covariates
    state:
      columns:
        columns_by: names
    out:
      output:
        rename: Other study
  Analyse:
    doc: Fits the default recipe and plain baselines, and scores each in the other study.
    tool_id: pathsieve_analyse
    position: {left: 600, top: 0}
    in:
      expression: Expression
      clinical: Clinical table
      columns|outcome: Outcome
      columns|positive: Positive class
      columns|covariates: Covariates
      validate: Import the other study/output
    state:
      columns:
        columns_by: names
