"""The source stays easy to find one's way in. `lint-imports` checks its layers."""

from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_folder_but_the_commands_has_over_sixteen_python_files():
    files = (file for top in ("catanbot", "compiler", "runtime") for file in (ROOT / top).rglob("*.py"))
    counts = Counter(file.parent.relative_to(ROOT).as_posix() for file in files)
    assert [folder for folder, count in counts.items() if count > 16] == ["catanbot/cli"]
