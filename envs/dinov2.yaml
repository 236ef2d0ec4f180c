# For `--sdm conda`: the same, with PyTorch, for pretrained models alone.
# locks: 248e274dc43bc09d
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r "${HSCBENCH_ENVS}/dinov2.lock"
