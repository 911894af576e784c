#!/usr/bin/env bash
# Install outside the checkout, from a git URL and from the wheel, and run the main job.
# The wheel gets the oldest dependencies allowed. It is precompiled, checked against reference scores,
# and run as a user who has no home and cannot write to it.
# Usage, as root: packaging/test.sh PYTHON_FOR_GIT PYTHON_FOR_WHEEL. Needs uv, and that every user can
# run the second Python.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
cd "$scratch"
unset NUMBA_CACHE_DIR
export NUMBA_CPU_NAME=x86-64-v3 NUMBA_CPU_FEATURES=""

main_job='
    pathsieve example -q -o example && cd example
    pathsieve import -q --expression expression.tsv.gz --clinical clinical.tsv --outcome tissue --covariates age \
    | pathsieve run --folds 2 -o results
    grep -q ^HALLMARK_ results/pathways.tsv && test -s results/report.pdf'

install() { # name, python, requirements...
    uv venv -q -p "$2" "$1" && uv pip install -q --link-mode copy -p "$1" "${@:3}"
    mkdir -m 777 "$1-job"
}

install git "$1" "pathsieve @ git+file://$checkout"
(cd git-job && PATH="$scratch/git/bin:$PATH" bash -eo pipefail -c "$main_job")

uv build -q --wheel -o dist "$checkout"
install wheel "$2" dist/*.whl "pytest>=8.3" --resolution lowest-direct -r "$checkout/pyproject.toml"
wheel/bin/python -m pathsieve.precompile
wheel/bin/pytest -q -p no:cacheprovider "$checkout/tests/pathifier"
chmod -R a+rX,a-w wheel
cache=/tmp/pathsieve-cache-$(id -u nobody)
rm -rf "$cache"
(cd wheel-job && setpriv --reuid nobody --regid nogroup --clear-groups \
    env HOME=/nonexistent NUMBA_DEBUG_CACHE=1 PATH="$scratch/wheel/bin:/usr/bin:/bin" \
    bash -eo pipefail -c "$main_job") > kernels.log
grep -q "data loaded" kernels.log
if grep "data saved" kernels.log; then echo "The read-only install compiled those kernels again." >&2; exit 1; fi
echo "Installs from git and from the wheel run the main job."
