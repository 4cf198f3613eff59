"""Prints pip constraints that hold each dependency, and each of the server's, at the lowest version that we allow."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["server"]:
    print(requirement.replace(">=", "=="))
