#!/usr/bin/env bash
# Install the programs that the benchmarks compare with. Needs micromamba and uv; on Debian,
# `apt-get install plink1.9 time r-bioc-{limma,gsva,edger,sva}` gives the rest.
set -euo pipefail
peers=${PATHSIEVE_PEERS:-$(dirname "$0")/../.cache/peers}
micromamba create -y -q -p "$peers/r" -c conda-forge r-glmnet r-skat r-compquadform r-princurve r-survival r-susier
micromamba create -y -q -p "$peers/grpreg" -c conda-forge r-base=4.3 r-grpreg
micromamba create -y -q -p "$peers/mixomics" -c conda-forge r-mixomics
uv venv -q --clear -p 3.11 "$peers/adelie"
uv pip install -q -p "$peers/adelie" adelie
