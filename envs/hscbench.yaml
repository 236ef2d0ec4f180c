# For `--sdm conda`. The Snakefile sets HSCBENCH_ENVS to this folder.
# locks: a4a5adee80516d9d
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/requirements.lock"
