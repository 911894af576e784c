- doc: The other half of the example cohort is scored. Names with quotes and shell characters arrive unchanged.
  job:
    Expression: {class: File, path: ../test-data/expression.tsv.gz}
    Clinical table: {class: File, path: ../test-data/awkward_clinical.tsv}
    Other study's expression: {class: File, path: ../test-data/other_expression.tsv.gz}
    Other study's clinical table: {class: File, path: ../test-data/awkward_clinical.tsv}
    Outcome: tissue
    Positive class: "'tumor' $1; |"
    Covariates: age,it's "é" $HOME; echo `a` | b
  outputs:
    Validation:
      asserts:
        - {that: has_text_matching, expression: 'Other_study\tdefault\troc_auc\t(0\.[89]|1)'}
    Report (PDF):
      asserts:
        - {that: has_text, text: '%PDF-'}
