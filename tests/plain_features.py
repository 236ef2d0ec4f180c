"""The descriptors as their definitions read, in float64 and with no thought for speed."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from scipy import ndimage
from skimage.feature import local_binary_pattern

from hscbench.features.ehd import LEVELS

ANGLES = 2 * np.pi * np.arange(36) / 36


def ehd80(rgb):
    grey = rgb.sum(axis=2, dtype=int) // 3
    if min(grey.shape) < 70:
        scale = 70 / min(grey.shape)
        where = np.indices([int(round(side * scale, 6) + 0.5) for side in grey.shape]) / scale
        enlarged = ndimage.map_coordinates(1.0 * grey, where, order=1, mode="nearest")
        grey = np.floor(enlarged.round(6) + 0.5)
    height, width = grey.shape
    side = max(2, 2 * math.floor(math.sqrt(width * height // 1100) / 2))
    half = side // 2
    edges, blocks = np.zeros((16, 5)), np.zeros((16, 1))
    for y in range(0, height - side + 1, side):
        for x in range(0, width - side + 1, side):
            quarters = grey[y : y + side, x : x + side].reshape(2, half, 2, half)
            a, b, c, d = quarters.sum(axis=(1, 3)).ravel()
            strengths = [
                abs(a + c - b - d),
                abs(a + b - c - d),
                math.sqrt(2) * abs(a - d),
                math.sqrt(2) * abs(b - c),
                2 * abs(a - b - c + d),
            ]
            cell = 4 * (4 * y // height) + 4 * x // width
            blocks[cell] += 1
            edges[cell, np.argmax(strengths)] += max(strengths) >= 11 * half**2
    return (edges / np.maximum(blocks, 1)).ravel()


def ehd(rgb):
    codes = abs(ehd80(rgb).reshape(4, 4, 5, 1) - LEVELS).argmin(axis=3)
    cells = LEVELS[np.arange(5), codes]
    squares = [cells[:2, :2], cells[:2, 2:], cells[2:, :2], cells[2:, 2:], cells[1:3, 1:3]]
    groups = [5 * cells.mean(axis=(0, 1)), cells, cells.mean(axis=0), cells.mean(axis=1)]
    groups += [square.mean(axis=(0, 1)) for square in squares]
    return np.concatenate(groups, axis=None)


def histogram(triple):
    k0, k1, k2 = np.clip(np.floor(8 * np.asarray(triple)), 0, 7).astype(int)
    return np.bincount((k0 + 8 * k1 + 64 * k2).ravel(), minlength=512) / k0.size


def color(rgb):
    return histogram(rgb.transpose(2, 0, 1) / 256)


def circle(plane, a, b):
    """36×H×W: the plane's spline, not below 0, at (a, b) turned through each angle."""
    y, x = np.indices(plane.shape)
    cos, sin = np.cos(ANGLES)[:, None, None], np.sin(ANGLES)[:, None, None]
    where = [y - a * sin + b * cos, x + a * cos + b * sin]
    return ndimage.map_coordinates(plane, where, order=3, mode="mirror").clip(min=0)


def invariant(rgb):
    planes = rgb.transpose(2, 0, 1) / 255
    return histogram([np.sqrt(circle(p, 4, 0) * circle(p, 0, 8)).mean(axis=0) for p in planes])


def relational(rgb):
    def curve(z):
        return np.select([z <= -1, z <= 0, z <= 1], [0, (1 + z) ** 2 / 2, 1 - (1 - z) ** 2 / 2], 1)

    plane = rgb.max(axis=2) / 255
    u = np.clip((25 - 255 * (plane - circle(plane, 0, 4))) / 50, 0, 1)
    m0, m2 = curve(6 * (1 / 3 - u)), curve(6 * (u - 2 / 3))
    return histogram(np.mean([m0, 1 - m0 - m2, m2], axis=1))


def windows(plane, before, after):
    """Each pixel's window, with NaN where it leaves the image."""
    padded = np.pad(1.0 * plane, (before, after), constant_values=np.nan)
    return sliding_window_view(padded, (before + after + 1,) * 2)


def directionality(plane):
    gx = ndimage.sobel(plane, axis=1, mode="constant")
    gy = -ndimage.sobel(plane, axis=0, mode="constant")
    return np.where(gx != 0, np.arctan(gy / np.where(gx != 0, gx, 1)) + np.pi / 2 + 0.001, 0)


def coarseness(plane):
    changes = [np.zeros(plane.shape)]
    for n in (1, 2, 4, 8, 16):
        means = np.nanmean(windows(plane, n, n - 1), axis=(2, 3))
        across, down = np.zeros((2, *plane.shape))
        across[:, n:-n] = abs(means[:, 2 * n :] - means[:, : -2 * n])
        down[n:-n] = abs(means[2 * n :] - means[: -2 * n])
        changes.append(np.maximum(across, down))
    return np.argmax(changes, axis=0)


def contrast(plane):
    window = windows(plane, 5, 5)
    centred = window - np.nanmean(window, axis=(2, 3), keepdims=True)
    second, fourth = (
        np.nanmean(power, axis=(2, 3)) for power in (centred**2, centred**2 * centred**2)
    )
    return second / np.where(second > 0, fourth, 1) ** 0.25


def tamura(rgb):
    planes = rgb.transpose(2, 0, 1).astype(int)
    totals = [sum(map(measure, planes)) for measure in (directionality, coarseness, contrast)]
    return histogram([(total - total.min()) / (np.ptp(total) or 1) for total in totals])


def lbp(rgb):
    luma = np.asarray(Image.fromarray(rgb).convert("L"))
    counts = []
    for points, radius in [(8, 1), (16, 2), (24, 3)]:
        patterns = local_binary_pattern(luma, points, radius, "uniform")
        counts.extend(np.bincount(patterns.astype(int).ravel(), minlength=points + 2))
    return np.array(counts) / sum(counts)
