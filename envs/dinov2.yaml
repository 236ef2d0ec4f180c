# For `--sdm conda`: the same, with PyTorch, for pretrained models alone.
# locks: e93b53e07fc0b700
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/requirements.lock"
      - -r "${HSCBENCH_ENVS}/dinov2.lock"
