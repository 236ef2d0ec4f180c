from .matrix import pairwise as pairwise
from .neighbours import nearest_neighbours as nearest_neighbours
