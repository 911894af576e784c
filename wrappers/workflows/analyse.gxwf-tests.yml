- doc: Two files and a column's name give the report.
  job:
    Expression: {class: File, path: ../test-data/expression.tsv.gz}
    Clinical table: {class: File, path: ../test-data/clinical.tsv}
    Outcome: tissue
  outputs:
    Metrics:
      asserts:
        - {that: has_text_matching, expression: 'default\troc_auc\t(0\.[89]|1)'}
    Report (PDF):
      asserts:
        - {that: has_text, text: '%PDF-'}
