# For `--sdm conda`. The Snakefile sets HSCBENCH_ENVS to this folder.
# locks: 3d4e50ef8fb5ab7c
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/requirements.lock"
