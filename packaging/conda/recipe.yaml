# Build from the checkout: rattler-build build --recipe packaging/conda -c conda-forge
package:
  name: pathsieve
  version: "0.2.0"

source:
  path: ../..

build:
  number: 0
  script: build.sh
  prefix_detection:
    ignore: ["**/*.nbc", "**/*.nbi"]  # numba's kernels are pickles, which a rewritten path would corrupt

requirements:
  # The kernels are compiled at build time, so the build needs the run-time libraries.
  host:
    - pip
    - hatchling >=1.27
    - python 3.13.*
    - anndata >=0.12
    - click >=8.2
    - filelock >=3.13
    - h5py >=3.12
    - imbalanced-learn >=0.14.2
    - lightgbm >=4.5
    - numba >=0.62
    - numpy >=2.0
    - pandas >=2.2
    - python-xxhash >=3.4
    - scikit-learn >=1.7
    - scipy >=1.14
    - statsmodels >=0.14.4
    - threadpoolctl >=3.5
  run:
    - python
    - anndata >=0.12
    - click >=8.2
    - filelock >=3.13
    - h5py >=3.12
    - imbalanced-learn >=0.14.2
    - jinja2 >=3.1
    - lightgbm >=4.5
    - matplotlib-base >=3.9
    # numba uses only kernels that its own version compiled.
    - ${{ pin_compatible("numba", lower_bound="x.x.x", upper_bound="x.x.x") }}
    - numpy >=2.0
    - openpyxl >=3.1
    - pandas >=2.2
    - python-xxhash >=3.4
    - scikit-learn >=1.7
    - scipy >=1.14
    - statsmodels >=0.14.4
    - threadpoolctl >=3.5
    - tqdm >=4.66

tests:
  - script:
      - pathsieve simulate | pathsieve split -o split.h5ad
      - NUMBA_DEBUG_CACHE=1 pathsieve ogs-screen split.h5ad -o screened.h5ad > kernels.log
      - grep -q "data loaded" kernels.log
      - test "$(grep -c 'data saved' kernels.log)" = 0
      - pathsieve fit-model screened.h5ad | pathsieve evaluate | grep roc_auc

about:
  summary: Pathways, genes, interactions and leak-free predictors from imbalanced omics cohorts
  license: MIT
  license_file: LICENSE
