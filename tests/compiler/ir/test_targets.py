"""The IR, the lowering and the optimiser serve any back end, so they hold no Python source text."""

import ast
import re
from pathlib import Path

import pytest

import catanbot_compiler

ROOT = Path(catanbot_compiler.__file__).parent
MODULES = [path for folder in ("ir", "lower", "optimise") for path in sorted((ROOT / folder).glob("*.py"))]
# A template's slot, an attribute, a call, a subscript or a bitwise operator.
CODE = re.compile(r"\{\d*\}|\w\.\w|\w\(|\w\[|>>|<<|[&|^~]")


def python_text_in(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    runners = [node.id for node in nodes if isinstance(node, ast.Name) and node.id in ("eval", "exec", "compile")]
    return [text for text in strings if isinstance(text, str) and CODE.search(text)] + runners


@pytest.mark.parametrize("path", MODULES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_no_module_holds_python_text(path):
    assert python_text_in(path) == []


def test_the_search_finds_the_python_back_ends_text():
    assert "{0}.bit_count()" in python_text_in(ROOT / "backend/python/templates.py")
    assert "exec" in python_text_in(ROOT / "backend/python/link.py")
