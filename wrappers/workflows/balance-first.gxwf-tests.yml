- doc: The classes are balanced before the screen, in every fold.
  job:
    Expression: {class: File, path: ../test-data/expression.tsv.gz}
    Clinical table: {class: File, path: ../test-data/clinical.tsv}
    Gene sets: {class: File, path: ../test-data/go_cc.gmt}
    Outcome: tissue
    Covariates: age,bmi
  outputs:
    Metrics:
      asserts:
        - {that: has_text_matching, expression: 'pathway-map --gene-sets \S+ \| resample.* \| ogs-screen'}
        - {that: has_text_matching, expression: '\n(?!baseline)[^\t]+\troc_auc\t(0\.[89]|1)'}
    Coefficients:
      asserts:
        - {that: has_text, text: bmi}
    Report (web page):
      asserts:
        - {that: has_text, text: smote-tomek}
    Report (PDF):
      asserts:
        - {that: has_text, text: '%PDF-'}
