# For `--sdm conda`: the same, with the libraries of the extra peers.
# locks: 248e274dc43bc09d
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/peers.lock"
