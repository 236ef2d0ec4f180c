# For `--sdm conda`. The Snakefile sets HSCBENCH_ENVS to this folder.
# locks: b50ec065fdd78652
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/requirements.lock"
