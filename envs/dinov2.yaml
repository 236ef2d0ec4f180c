# For `--sdm conda`: the same, with PyTorch, for pretrained models alone.
# locks: 3d4e50ef8fb5ab7c
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/dinov2.lock"
