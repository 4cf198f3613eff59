"""The cache of the kernel. A build takes many seconds, so most tests here count builds of a few bytes."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

import catanbot_runtime
from catanbot.engines import choice, kernel_cache
from catanbot.engines.kernel_cache import kernel_code, kernel_path
from tests.catanbot.tournaments.running import command
from tests.support.cli import run, run_json, start

CODE = b"machine code" * 100


@pytest.fixture
def builds(tmp_path, monkeypatch):
    made = []
    monkeypatch.setenv("CATANBOT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(kernel_cache, "_built", lambda checked: made.append(checked) or CODE)
    return made


def test_callers_that_start_together_share_one_build(builds):
    together = Barrier(4)

    def load(_):
        together.wait()
        return kernel_code(checked=False)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(load, range(4))) == {CODE}
    assert builds == [False]


DAMAGE = {
    "empty": lambda stored: b"",
    "cut short": lambda stored: stored[:-1],
    "a zeroed block": lambda stored: stored[:100] + bytes(100) + stored[200:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_built_again_once(builds, damage):
    kernel_code(checked=False)
    kernel_path().write_bytes(DAMAGE[damage](kernel_path().read_bytes()))
    assert [kernel_code(checked=False), kernel_code(checked=False)] == [CODE, CODE]
    assert len(builds) == 2


def test_another_kernels_file_is_not_taken_for_this_one(builds):
    kernel_code(checked=True)
    shutil.copy(kernel_path(checked=True), kernel_path())
    kernel_code(checked=False)
    assert builds == [True, False]


def test_a_cache_that_cannot_be_written_costs_only_a_build(builds, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert kernel_code(checked=False) == CODE


def test_reading_a_warm_cache_writes_nothing(builds):
    kernel_code(checked=False)
    kernel_path().with_suffix(".lock").unlink(missing_ok=True)
    assert kernel_code(checked=False) == CODE
    assert list(kernel_path().parent.iterdir()) == [kernel_path()]
    assert len(builds) == 1


def test_the_name_changes_with_any_source_of_the_runtime_and_with_the_processor(tmp_path, monkeypatch):
    names = {kernel_path().name}
    monkeypatch.setattr(kernel_cache, "host", lambda: ("x86_64", "another", ""))
    names.add(kernel_path().name)
    copied = shutil.copytree(catanbot_runtime.__path__[0], tmp_path / "runtime")
    monkeypatch.setattr(catanbot_runtime, "__file__", str(copied / "__init__.py"))
    assert kernel_path().name in names
    with (copied / "model/cards.py").open("a") as source:
        source.write("\n")
    assert len(names | {kernel_path().name}) == 3


def test_warm_names_the_file():
    assert run_json("warm") == {"kernel": str(kernel_path())}


def test_warm_fails_if_the_kernel_cannot_be_kept(tmp_path, monkeypatch):
    code = kernel_code(checked=False)
    monkeypatch.setattr(kernel_cache, "_built", lambda checked: code)
    (tmp_path / "file").touch()
    monkeypatch.setenv("CATANBOT_CACHE", str(tmp_path / "file"))
    assert "set CATANBOT_CACHE to a folder" in run("warm", status=1).stderr


@pytest.mark.slow
@pytest.mark.parametrize("missing", ["numba", "llvmlite"])
@pytest.mark.long
def test_without_a_library_the_python_engine_plays_and_says_why_once(missing, tmp_path):
    (tmp_path / f"{missing}.py").write_text(f"raise ImportError('no {missing} here')")
    arguments = *command(None, games=4), "--json"
    with start(*arguments, PYTHONPATH=str(tmp_path), CATANBOT_CACHE=str(tmp_path)) as process:
        output, errors = process.communicate()
    assert json.loads(output) == json.loads(run(*arguments).stdout)
    assert errors.decode().count("on the slower Python engine") == errors.decode().count(f"no {missing} here") == 1


def test_an_unknown_engine_is_refused():
    with pytest.raises(ValueError, match="'native' or 'python', not 'fast'"):
        choice.usable_engine("fast")


def test_what_else_the_building_process_prints_is_not_taken_for_code(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import atexit, sys, types\n"
        "print('hello', end='', flush=True)\n"
        "atexit.register(print, 'goodbye')\n"
        f"driver = types.SimpleNamespace(compile_kernel=lambda **_: {CODE!r})\n"
        "sys.modules['catanbot_runtime.native.build.driver'] = driver\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("CATANBOT_CACHE", str(tmp_path))
    assert kernel_code(checked=False) == CODE
