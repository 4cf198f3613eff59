"""Checks that an extra is installed."""

from importlib.util import find_spec

_MODULES = {
    "research": ("gymnasium", "pettingzoo", "pyarrow"),
    "server": ("litestar", "uvicorn", "prometheus_client", "pythonjsonlogger"),
}


def require_extra(extra: str, feature: str, *others: str) -> None:
    """Raises `ImportError` with the command to run. `others` are further modules of the extra that `feature` needs."""
    if missing := [module for module in (*_MODULES[extra], *others) if find_spec(module) is None]:
        raise ImportError(f"{feature} needs {' and '.join(missing)}: pip install -e '.[{extra}]' in a checkout")
