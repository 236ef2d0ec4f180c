"""The settings of `hsc_plus`. They are the same for every collection; only ablations vary them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Design:
    # 1. The space
    roots: bool = True  # of histograms
    dimensions: int = 128  # principal components
    sample: int = 4000  # rows that statistics are taken from
    far: float = 3  # times the usual distance: from the centre, or from neighbours
    noise_floor: float = 0.3  # of the mean noise, so that no quiet direction is blown up
    lift: float = 1  # the larger, the less rows are drawn to length 1
    # 2. The graph
    neighbours: int = 25
    decay: float = 3  # the power by which an edge's weight falls with its rank's typical distance
    mutual: float = 1.5  # what an edge gains if both ends list each other
    own_metric: float = 0.7  # the weight of a metric's own neighbours, if it is not Euclidean
    # 3. Components, outliers and bursts
    gap: float = 1.6  # times the spacing on either side
    smallest: int = 4  # images in a component
    flat: float = 3  # intrinsic dimensions; in fewer, data lie along curves or surfaces
    leak: float = 0.35  # of its weight, the most that leaves a burst
    tight: float = 4  # times closer than others, the members of a group that is a burst for sure
    strays: float = 0.2  # of the places in its lists that a burst could fill, the most it loses
    # 4. Communities, and merging them
    most_leaves: int = 2500  # resolutions are tried on a graph of so many groups, or fewer
    restarts: int = 3
    pieces: int = 4  # communities for each cluster, before merging
    saving: float = 1  # of even clusters' border, which merged ones must stay under to win
    # 5. The number of clusters
    least_resolution: float = 0.35  # a lower one lets a distant class hide all others
    smoothing: float = 0.3  # the chance that a random walk leaves its cluster, roughly
    tolerance: float = 0.02  # scores that differ by so much are about as good
    margin: float = 0.05  # by which real clusters part more easily than a Gaussian, beyond chance
    valley: float = 2.5  # how many times denser than a valley the peaks beside it are
