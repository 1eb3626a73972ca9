"""Measures for labels that have no order, as the R package nomclust defines them."""

from typing import Literal

import numpy as np

from venuerec.domain.arrays import Floats, Positions

LabelMeasure = Literal["overlap", "eskin", "iof", "goodall", "goodall1", "lin"]

# These turn a similarity S into 1/S − 1, and the others into 1 − S.
RECIPROCAL: frozenset[LabelMeasure] = frozenset({"eskin", "iof", "lin"})


def label_scores(measure: LabelMeasure, counts: Floats, labels: Positions) -> Floats:
    """The score of each of `labels` against every label of a column, given how often each one occurs."""
    rows, kinds = counts.sum(), len(counts)
    same = labels[:, None] == np.arange(kinds)
    own = counts[labels, None]
    match measure:
        case "overlap":
            return np.where(same, 1.0, 0.0)
        case "eskin":
            return np.where(same, 1, kinds**2 / (kinds**2 + 2))
        case "iof":
            return np.where(same, 1, 1 / (1 + np.log(own) * np.log(counts)))
        case "goodall" | "goodall1":
            # The chance that two rows share a label; goodall1 draws them without replacement.
            drawn = int(measure == "goodall1")
            chance = counts * (counts - drawn) / max(rows * (rows - drawn), 1)
            return np.where(same, 1 - ((counts <= own) @ chance)[:, None], 0)
        case "lin":
            return np.asarray(2 * np.log(np.where(same, own, own + counts) / rows))
