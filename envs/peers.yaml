# For `--sdm conda`: the same, with the libraries of the extra peers.
# locks: e93b53e07fc0b700
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/peers.lock"
