# For `--sdm conda`. The Snakefile sets HSCBENCH_ENVS to this folder.
# locks: 07e39aea3251e3dd
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/requirements.lock"
