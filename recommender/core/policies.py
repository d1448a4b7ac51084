"""The paper's five ways of keeping a recommender up to date (section V-F)."""

import math
from typing import NamedTuple

DEFAULT_BUDGET = 60


class Policy(NamedTuple):
    """Budgets are in seconds. The paper's method alone needs so little time that it has its own."""

    summary: str
    rebuilds: bool = True
    optimised: bool = True
    budget: float = math.inf
    paper_budget: float = math.inf


POLICIES = {
    "ORG": Policy("never rebuilds after the first window of posts", rebuilds=False, optimised=False),
    "FRC": Policy("rebuilds on all posts with K = 200", optimised=False),
    "ORC1": Policy("optimises N and K under a tight budget", budget=3, paper_budget=0.02),
    "ORC2": Policy("optimises them under a loose one", budget=DEFAULT_BUDGET, paper_budget=0.2),
    "ORC3": Policy("optimises them under none"),
}
DEFAULT_POLICY = "ORC2"
