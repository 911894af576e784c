- doc: Names with quotes and shell characters reach the tools unchanged.
  job:
    Expression: {class: File, path: ../test-data/expression.tsv.gz}
    Clinical table: {class: File, path: ../test-data/awkward_clinical.tsv}
    Gene sets: {class: File, path: ../test-data/go_cc.gmt}
    Outcome: tissue
    Positive class: "'tumor' $1; |"
    Covariates: age,it's "é" $HOME; echo `a` | b
  outputs:
    Metrics:
      asserts:
        - {that: has_text_matching, expression: 'pathway-map --gene-sets \S+ \| ogs-screen.* \| resample'}
        - {that: has_text_matching, expression: '\n(?!baseline)[^\t]+\troc_auc\t(0\.[89]|1)'}
    Coefficients:
      asserts:
        - {that: has_text, text: '$HOME; echo `a` | b'}
    Report (web page):
      asserts:
        - {that: has_text, text: smote-tomek}
    Report (PDF):
      asserts:
        - {that: has_text, text: '%PDF-'}
