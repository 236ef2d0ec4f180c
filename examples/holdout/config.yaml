# A paper's tables under the held-out protocol, with TURTLE beside hsc_plus. In this folder:
#
#   pip install "../..[turtle]"
#   hscbench run --set-threads cluster=1
#
# and open results/summary/report.html, or compile paper.tex beside it.

data_dir: data
collections:
  mnist: {holdout: test}
  fashion_mnist: {holdout: test}
  # Files with the arrays `features` and `labels`. They have no splits, so a fifth is held out.
  caltech101: {embeddings: data/dinov2/caltech101.npz, holdout: 0.2}
  cifar10: {embeddings: data/dinov2/cifar10.npz, holdout: 0.2}
  cifar100: {embeddings: data/dinov2/cifar100.npz, holdout: 0.2}
  long_tail: {embeddings: data/dinov2/cifar100_long_tail.npz, holdout: 0.2}
  coreldb: {embeddings: data/dinov2/coreldb.npz, holdout: 0.2}
  omniglot: {embeddings: data/dinov2/omniglot.npz, holdout: 0.2}
  orl: {embeddings: data/dinov2/orl.npz, holdout: 0.2}

features: [patches, embedding]
algorithms: [hsc_plus, turtle, leiden, kmeans, average]

# On a CPU, one fit of turtle to 2,000 images takes minutes. With a GPU, remove these three lines.
sample: 2000
seeds: 1
subsamples: 0
