# For `--sdm conda`. The Snakefile sets HSCBENCH_ENVS to this folder.
# locks: 248e274dc43bc09d
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/requirements.lock"
