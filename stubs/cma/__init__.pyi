from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from . import sigma_adaptation as sigma_adaptation

class CMAEvolutionStrategy:
    mean: NDArray[np.float64]
    sigma: float
    def __init__(self, x0: Sequence[float], sigma0: float, options: Mapping[str, object]) -> None: ...
    def ask(self) -> list[NDArray[np.float64]]: ...
    def tell(self, solutions: Sequence[NDArray[np.float64]], function_values: Sequence[float]) -> None: ...
