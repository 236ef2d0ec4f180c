# For `--sdm conda`: the same, with the libraries of the extra peers.
# locks: 3d4e50ef8fb5ab7c
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/peers.lock"
