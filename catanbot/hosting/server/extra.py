"""What to say when the `server` extra is not installed."""

from importlib.util import find_spec


class MissingExtra(ImportError):
    pass


def require_extra(user: str = "the server", *others: str) -> None:
    """`others` are the libraries of the extra that `user` needs besides the server's own."""
    if missing := [library for library in ("litestar", "uvicorn", "httptools", *others) if find_spec(library) is None]:
        raise MissingExtra(f"{user} needs {' and '.join(missing)}: pip install -e '.[server]' in a checkout")
