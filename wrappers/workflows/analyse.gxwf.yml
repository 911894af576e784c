class: GalaxyWorkflow
label: "pathsieve: from files to a report"
doc: Finds the pathways that go with an outcome, builds a predictor, and scores it on samples that it never saw.
license: MIT
creator:
  - class: Organization
    name: pathsieve
inputs:
  Expression:
    type: data
    doc: A table of human genes by samples, as raw counts or on a log scale.
    position: {left: 0, top: 0}
  Clinical table:
    type: data
    doc: One row for each sample, with the outcome and any covariates.
    position: {left: 0, top: 100}
  Outcome:
    type: string
    doc: The name of the clinical column to predict.
    position: {left: 0, top: 200}
  Covariates:
    type: string
    optional: true
    doc: Names of clinical columns, with commas between them, such as age,bmi.
    position: {left: 0, top: 300}
outputs:
  Report (web page):
    outputSource: Analyse/report_html
  Report (PDF):
    outputSource: Analyse/report_pdf
  Metrics:
    outputSource: Analyse/metrics_tsv
  More tables:
    outputSource: Analyse/more
  Fitted model:
    outputSource: Analyse/model_h5ad
steps:
  Analyse:
    doc: Imports the files, and sets the default recipe beside plain baselines.
    tool_id: pathsieve_analyse
    position: {left: 300, top: 0}
    in:
      expression: Expression
      clinical: Clinical table
      columns|outcome: Outcome
      columns|covariates: Covariates
    state:
      columns:
        columns_by: names
