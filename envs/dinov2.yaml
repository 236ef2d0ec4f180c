# For `--sdm conda`: the same, with PyTorch, for pretrained models alone.
# locks: 4585e0f3d321098d
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/dinov2.lock"
