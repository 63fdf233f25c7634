"""Writes beta_bins.tsv, the Beta probabilities that theta.rs tests against."""

from pathlib import Path

import numpy as np
from scipy.special import betainc, betaincinv

SHAPES = [0.01, 0.3, 1.0, 2.0, 17.0, 500.0, 1e6]
LEVELS = [1e-5, 1e-3, 0.02, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.98, 0.999, 0.99999]


def cut_below(value):
    """The least real number that is stored as this float32."""
    least = np.finfo(np.float32).tiny
    stored = max(np.float32(value), least)
    return (float(stored) + float(np.nextafter(stored, np.float32(0)))) / 2


lines = ["# alpha, beta, then each cut and the probability below it; from beta_bins.py"]
for alpha in SHAPES:
    for beta in SHAPES:
        quantiles = [0.0, 1.0, *betaincinv(alpha, beta, LEVELS)]
        cuts = sorted({cut_below(quantile) for quantile in quantiles})
        cells = [f"{cut!r}\t{betainc(alpha, beta, cut):.12g}" for cut in cuts]
        lines.append("\t".join([str(alpha), str(beta), *cells]))
Path(__file__).with_suffix(".tsv").write_text("\n".join(lines) + "\n")
