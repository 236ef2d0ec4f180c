# For `--sdm conda`: the same, with the libraries of the extra peers.
# locks: 4a215d8a86c64859
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/peers.lock"
