# For `--sdm conda`: the same, with the libraries of the extra peers, and PyTorch for turtle.
# locks: 248e274dc43bc09d
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/peers.lock"
      - -r "${HSCBENCH_ENVS}/dinov2.lock"
