"""What only a real process shows: its streams and its signals."""

import re
import signal
import sys
from pathlib import Path

import pytest

from tests.support.cli import all_commands, run, start

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes and signals")


@pytest.mark.slow
def test_a_terminal_that_cannot_encode_a_name_has_it_spelled_out(tmp_path):
    path = tmp_path / "\u7f8a.bot"
    path.write_text("victory_points")
    with start("play", path, "house", "--max-turns", 1, PYTHONIOENCODING="ascii") as process:
        output, errors = process.communicate()
    assert (process.returncode, errors) == (0, b"")
    assert rb"\u7f8a.bot" in output


@posix_only
def test_a_closed_pipe_ends_it_quietly():
    with start("compile", "starter") as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_gives_one_line():
    with Path("/dev/full").open("wb") as full, start("check", "starter", stdout=full) as process:
        assert process.stderr.read() == b"catanbot: No space left on device\n"
    assert process.returncode == 1


@posix_only
def test_ctrl_c_ends_it_without_a_traceback():
    with start("play", "house", "house", "--games", 10**6, "--seed", 1) as process:
        assert process.stdout.readline() == b"seed 1\n"
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert process.returncode == 130
    assert b"Traceback" not in errors


def test_the_help_lists_every_command_once_under_who_needs_it():
    text = run("--help").stdout
    assert sorted(re.findall(r"^  ([a-z]+) ", text.partition("To write a bot:")[2], re.MULTILINE)) == sorted(
        {name.split()[0] for name in all_commands()}
    )
    assert "...\n" not in text.partition("Options:")[2]
