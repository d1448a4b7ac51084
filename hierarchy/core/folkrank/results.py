"""What FolkRank gives back."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hierarchy.core.folksonomy import Ids

Vector = NDArray[np.float64]


class Ranked(NamedTuple):
    """ids, scores: (at most top,), best first; of equal scores, the smaller id comes first."""

    ids: Ids
    scores: Vector


class Ranking(NamedTuple):
    """The three lists of one preference."""

    users: Ranked
    tags: Ranked
    resources: Ranked


class NotConvergedError(ArithmeticError):
    """The scores could not be brought within their tolerance."""
