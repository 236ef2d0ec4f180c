# For `--sdm conda`. The Snakefile sets HSCBENCH_ENVS to this folder.
# locks: 4a215d8a86c64859
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/requirements.lock"
