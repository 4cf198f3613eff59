"""Prints pip constraints that hold each dependency, and each of these extras', at the lowest version that we allow."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in project["dependencies"] + extras["server"] + extras["research"]:
    print(requirement.replace(">=", "=="))
