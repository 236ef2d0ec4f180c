# For `--sdm conda`. The Snakefile sets HSCBENCH_ENVS to this folder.
# locks: e93b53e07fc0b700
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/requirements.lock"
