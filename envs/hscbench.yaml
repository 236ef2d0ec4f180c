# For `--sdm conda`. The Snakefile sets HSCBENCH_ENVS to this folder.
# locks: 4585e0f3d321098d
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/requirements.lock"
