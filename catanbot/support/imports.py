"""Finds the files of a Python program from its import statements, so that a fingerprint can cover them."""

import ast
from contextlib import suppress
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path


def imported_files(file: Path, package: str = "") -> list[Path]:
    """The files that a module of `package` imports, directly or not, in an order that is the same on any machine.

    They are those of its top-level package or, if it is in none, the modules in its folder. Other libraries are left
    out, since their versions may differ between workers.
    """
    root = file.absolute().parents[len(package.split(".")) if package else 0]
    top, found = package.partition(".")[0], [file.absolute()]
    for each in found:
        for name in _imports(each, ".".join(each.parent.relative_to(root).parts)):
            if not package or name.partition(".")[0] == top:
                files = module_files(name, root)
                found += [new for new in files if new not in found and (package or new.parent == root)]
    return found[1:]


def module_files(name: str, root: Path) -> list[Path]:
    """The files under `root` that importing `name` runs: those of its packages, and then its own."""
    parts = name.split(".")
    places = (root.joinpath(*parts[: depth + 1]) for depth in range(len(parts)))
    return [file for place in places for file in (place / "__init__.py", Path(f"{place}.py")) if file.is_file()]


def _imports(file: Path, package: str) -> tuple[str, ...]:
    try:
        return _names_imported(file.read_bytes(), package)
    except (OSError, SyntaxError, ValueError):  # the error is for whoever runs the file
        return ()


@lru_cache(maxsize=512)  # an agent's fingerprint is taken again for each game
def _names_imported(source: bytes, package: str) -> tuple[str, ...]:
    names = [package] if package else []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # a relative import from outside any package
                module = resolve_name("." * node.level + (node.module or ""), package)
                names += (f"{module}.{alias.name}" for alias in node.names)
    return tuple(dict.fromkeys(names))
