# The experimental section of a paper on a new method, `whitened`. In this folder:
#
#   pip install "..[peers,dinov2]"
#   hscbench run
#
# and open results/summary/report.html, or compile paper.tex beside it.

data_dir: data  # mnist/, fashion_mnist/ and wang/ are taken from here, or else downloaded
collections:
  # A network takes a tenth of a second for an image on one core, hence the samples.
  mnist: {split: test, sample: 1000}
  fashion_mnist: {split: test, sample: 1000}
  # Archives of class folders. For the published CIFAR-100, put `split: test` in place of `images`.
  cifar100: {images: data/cifar100_test.tar.gz, sample: 2000}
  coil20: data/coil20.tar.gz
  orl: data/orl.tar.gz
  wang:

features: [pixels, dinov2]

own_algorithms:
  whitened: my_methods.py:WhitenedKMeans
algorithms:
  [whitened, kmeans, ward, spectral_knn, leiden, umap_ward, umap_kmeans, finch, hsc_plus, umap_hdbscan, evoc]
grid:
  whitened: {components: [5, 10, 20, 40, 80]}

seeds: 3
subsamples: 4
