"""What to say when the `server` extra is not installed."""

from importlib.util import find_spec


class MissingExtra(ImportError):
    pass


def require_extra() -> None:
    if missing := [library for library in ("litestar", "uvicorn", "httptools") if find_spec(library) is None]:
        raise MissingExtra(f"the server needs {' and '.join(missing)}: pip install 'catanbot[server]'")
