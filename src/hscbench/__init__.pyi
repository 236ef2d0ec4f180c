from .clustering.agglomerative.estimator import Agglomerative as Agglomerative
from .clustering.hsc_plus.estimator import HSCPlus as HSCPlus
from .clustering.lbg import LBG as LBG
from .clustering.spectral.hsc import HSC as HSC
from .clustering.spectral.knn import SpectralKNN as SpectralKNN
from .clustering.spectral.njw import NJW as NJW
from .clustering.spectral.shi_malik import ShiMalik as ShiMalik
from .datasets.images.reader import read_image as read_image
from .distances.matrix import pairwise as pairwise
from .distances.neighbours import nearest_neighbours as nearest_neighbours
from .errors import InputError as InputError
from .errors import TooFewImages as TooFewImages
from .features.describe import describe as describe
from .features.fused import fuse as fuse

__version__: str
