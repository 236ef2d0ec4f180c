# For `--sdm conda`: the same, with PyTorch, for the feature dinov2 alone.
# locks: 07e39aea3251e3dd
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/requirements.lock"
      - -r "${HSCBENCH_ENVS}/dinov2.lock"
