# For `--sdm conda`: the same, with PyTorch, for pretrained models alone.
# locks: 4a215d8a86c64859
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/dinov2.lock"
