# Every setting, at its default. Any of them also works as --config KEY=VALUE.
# Paths are relative to the folder that you run in.

# --- Your own collection. Without one, the run is on Wang.
images:                 # a folder, zip, tar or Parquet file, or the URL of an archive
embeddings:             # or no images, but their vectors: .npz, .npy, .parquet or .safetensors
sha256:                 # the archive's checksum; a URL needs one
name:                   # the folder below results/; by default that of the images
exclude: []             # globs of ids to leave out, as in ['masks/*']
value_range:            # [black, white] for images of more than 8 bits; by default from their values
labels:                 # a table of id, label; or keywords; or none. By default, class folders
label_pattern:          # or a regular expression on an image's id, whose first group is the class
id_column:              # the columns of your tables, where their names do not say
label_column:
split:                  # train, test or all, the default
holdout:                # a split, or a share such as 0.2: fit on the other images, and score these
sample:                 # a seeded sample of so many images, or a list of sizes to time
imbalance:              # ratios of the largest class to the smallest, to sweep
clusters:               # a number, classes, auto, or a list to sweep; by default classes, else auto
keywords:               # a table of id, keywords
thesaurus:              # a table of term, broader term
feature_tables: {}      # features made elsewhere, as {name: table or .npz}
cluster_tables: {}      # cluster labels made elsewhere, as {name: table}
skip_unreadable: false  # leave broken images out for every method, instead of stopping

# Or named collections: any of wang, mnist, fashion_mnist, cifar10, cifar20, cifar100 and stl10.
dataset:
data_dir:               # where <name>/ is looked for before any download

# Or several collections, each with the keys from images to cluster_tables (name aside).
collections:
#  wang:
#  mnist: {split: test}
#  digits: {dataset: mnist, holdout: test}
#  pets: {images: ~/data/pets.zip, labels: ~/data/pets.csv}

# --- Wang
wang:                   # a local folder or archive of the 1,000 photos
offline: false          # download nothing; without photos, start from the stored descriptors
timeout_seconds: 10     # how long a silent server is waited for
wang_urls:              # tried in this order
  - http://wang.ist.psu.edu/~jwang/test1.tar
  - https://github.com/singh-atenekom/image-retrieval/archive/a75a3b1c4f4c30858eb9a943d616eb89850bf718.tar.gz
  - https://github.com/Peter1426/CS4185_2025_Project/archive/b92661eacd9b3be4142ef3264bcb3fbb467a36ab.tar.gz

# --- Methods. `hscbench list` names them.
features:               # of the leaderboard; by default those that suit the images and need no extra
algorithms:             # of the leaderboard; by default all that need no extra and fit in memory
distances: {}           # by feature: l1, euclidean, cosine, chi2 or jensenshannon
parameters: {}          # by feature or algorithm, as {hsc: {sigma: local}}
grid: {}                # settings to sweep, as {spectral_knn: {n_neighbors: [5, 25]}}
own_features:           # a function of an RGB array, or a model's name or folder
#  vit: {model: google/vit-base-patch16-224}
#  mean_colour: {function: my_methods.py:mean_colour}
own_algorithms:         # a scikit-learn-style clusterer
#  birch: {estimator: sklearn.cluster:Birch, parameters: {threshold: 0.05}}

# --- Repeats
seed: 0                 # of the sample, the row order, the subsamples, and a random method's first run
seeds:                  # runs of a random method: 10; 3 past 2,500 images; 1 past 20,000
subsamples:             # random halves, shared by all methods: 10; 5 past 2,500 images; 0 past 20,000

# --- The targets sigma and keywords
sigma_feature: ehd      # the feature on which σ is swept
keyword_constraint: 0.7 # CT of the constrained diameter
keyword_stop: 0.55      # the distance at which merging stops
keyword_least_size: 8   # smaller classes are dropped

# --- Figures. Changing these redraws them and reruns nothing else.
figure_width: 3.4       # inches, of one column; wide figures take two
figure_font: DejaVu Sans  # any installed font
figure_font_size: 7     # points
figure_formats: [pdf, png]  # any of pdf, png, svg

# --- The report
thumbnails: true        # false leaves every picture out, for results that are to be shared

# --- Limits
max_side: 512           # longer images are reduced to this; Wang's are 384
max_pixels: 200000000   # a larger image counts as unreadable
max_files: 2000000      # in one collection
max_unpacked_gb: 50     # from one archive
max_memory_gb: 8        # for a method that holds n×n matrices
shard_size:             # about so many images in one extraction job: 500, or a fortieth of a large collection
