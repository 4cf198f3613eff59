"""Running the command line, in this process or as a user does."""

import json
import os
import subprocess
import sys

import typer
from typer.testing import CliRunner

from catanbot.cli import app


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*arguments, **expectations):
    return json.loads(run(*arguments, "--json", **expectations).stdout)


def start(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "catanbot", *map(str, arguments)]
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment)


def all_commands():
    """By name, which for a subcommand is two words."""
    found = {}
    for name, command in typer.main.get_command(app).commands.items():
        inner = getattr(command, "commands", None)
        found |= {f"{name} {word}": each for word, each in inner.items()} if inner else {name: command}
    return found
