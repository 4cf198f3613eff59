"""Checks that the `server` extra is installed."""

from importlib.util import find_spec


def require_extra(feature: str = "the server", *others: str) -> None:
    """Raises `ImportError` with the command to run. `others` are modules that `feature` needs besides the server's."""
    needed = "litestar", "uvicorn", "prometheus_client", "pythonjsonlogger", *others
    if missing := [module for module in needed if find_spec(module) is None]:
        raise ImportError(f"{feature} needs {' and '.join(missing)}: pip install -e '.[server]' in a checkout")
