"""Partial pooling: people's parameters come from a normal population, fitted to all of them.

The population maximises the marginal likelihood. A person's likelihood is either a table on a grid
(`pool_grid`) or a smooth function (`pool_smooth`, such as `StudentT`). Both give a
`Pooled`, whose `measure` makes the rows that `belieflab.analysis.measures` describes.
"""

from belieflab.analysis.pooling.grid import PooledGrid, pool_grid
from belieflab.analysis.pooling.noise import Curve, StudentT
from belieflab.analysis.pooling.pooled import Pooled
from belieflab.analysis.pooling.skew import unskewed
from belieflab.analysis.pooling.smooth import Likelihood, modes, pool_smooth

__all__ = [
    "Curve",
    "Likelihood",
    "Pooled",
    "PooledGrid",
    "StudentT",
    "modes",
    "pool_grid",
    "pool_smooth",
    "unskewed",
]
