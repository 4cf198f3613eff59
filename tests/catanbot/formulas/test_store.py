import hashlib
import os
import pickle
import re
import shutil
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import catanbot
from catanbot import BadFile, Bot, BotError, BotStore, Game, compile_bot
from catanbot.formulas import store as store_module
from catanbot_compiler.fingerprint import FINGERPRINT, fingerprint
from tests.support.cli import run, run_json

ROOT = Path(__file__).parents[3]
TEXT = "100 * victory_points + sum(c in corners where c.buildable: spot(c));\nrobber: default + 1"
VIEW = Game(4, seed=1).view(0)


@pytest.fixture
def store(tmp_path):
    return BotStore(tmp_path / "bots")


@pytest.fixture
def parses(monkeypatch):
    """The texts that stores have parsed."""
    texts, analyse = [], store_module.analyse
    monkeypatch.setattr(store_module, "analyse", lambda text, names: texts.append(text) or analyse(text, names))
    return texts


def code_file(store, bot_hash):
    return store.path / "code" / sys.implementation.cache_tag / bot_hash


def text_file(store, bot_hash):
    return store.path / "texts" / f"{bot_hash}.bot"


def facts(compiled):
    return compiled.text, compiled.hash, compiled.max_steps, compiled.source, compiled.evaluate(VIEW)


@pytest.mark.parametrize("text", [TEXT, "\ufeffvp\r\n+ 1\r", "\ufeff\ufeffvp", "vp # \ud800 \0 é"])
def test_a_stored_bot_is_the_compiled_bot(store, text):
    bot_hash = store.put(text)
    assert facts(BotStore(store.path).get(bot_hash)) == facts(compile_bot(text))
    shutil.rmtree(store.path / "code")
    assert facts(BotStore(store.path).get(bot_hash)) == facts(compile_bot(text))


@pytest.mark.parametrize("path", sorted((ROOT / "tests/conformance/bots").glob("*.bot"))[::5], ids=lambda p: p.stem)
def test_a_stored_bot_makes_the_same_choices(store, path):
    text, game = path.read_text("utf-8"), Game(3, seed=2)
    stored, compiled = Bot(store.get(store.put(text))), Bot(text)
    while game.ply < 40:
        choice = stored.decide(game.view(game.to_act))
        assert choice == compiled.decide(game.view(game.to_act))
        game.apply(game.to_act, choice.index)


def test_it_is_a_collection_of_hashes(store):
    hashes = [store.put(text) for text in ("1", "2", "3", "2")]
    (store.path / "texts" / "notes.bot").write_text("not ours")
    assert (len(store), list(store)) == (3, sorted(set(hashes)))
    assert hashes[0] == hashlib.sha256(b"1").hexdigest()
    assert hashes[0] in store


@pytest.mark.parametrize("unknown", ["0" * 64, "", "../format", "../../outside", "0" * 64 + "\n", "\0", None, 7, []])
def test_an_unknown_hash(store, unknown):
    (store.path.parent / "outside.bot").write_text("1")
    assert unknown not in store
    with pytest.raises(KeyError):
        store.get(unknown)
    for method in store.text, store.delete:
        with pytest.raises(KeyError):
            method(unknown)
    assert (store.path.parent / "outside.bot").exists()


def test_only_bot_text_is_kept(store):
    with pytest.raises(BotError):
        store.put("import os")
    with pytest.raises(TypeError):
        store.put(b"1")
    assert [path.name for path in store.path.rglob("*") if path.is_file()] == ["format"]


def test_another_process_neither_parses_nor_compiles(store):
    script = """
import sys, catanbot
called = set()
sys.addaudithook(lambda event, _: called.add(event))
sys.setprofile(lambda frame, *_: called.add(frame.f_globals.get("__name__", "").partition(".")[0]))
bot = catanbot.BotStore(sys.argv[1]).get(sys.argv[2])
sys.setprofile(None)
print(bot.max_steps, sorted(called & {"compile", "parsimonious", "marshal.loads"}))
"""
    result = subprocess.run([sys.executable, "-c", script, store.path, store.put(TEXT)], capture_output=True, text=True)
    assert result.stdout == f"{compile_bot(TEXT).max_steps} ['marshal.loads']\n"


def test_a_bot_is_parsed_only_at_upload_and_to_explain(store, parses):
    bot_hash = store.put(TEXT)
    assert store.put(TEXT) == bot_hash
    bot = Bot(store.get(bot_hash))
    bot.choose(VIEW)
    assert len(parses) == 1
    assert str(bot.explain(VIEW)) == str(bot.explain(VIEW)) == str(Bot(TEXT).explain(VIEW))
    assert len(parses) == 2


DAMAGE = {
    "empty": lambda good, other: b"",
    "cut short": lambda good, other: good[:-1],
    "one bit": lambda good, other: good[:99] + bytes([good[99] ^ 1]) + good[100:],
    "another bot's": lambda good, other: other,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_code_is_rebuilt_once(store, parses, damage):
    bot_hash, other = store.put(TEXT), store.put("1")
    path = code_file(store, bot_hash)
    path.write_bytes(DAMAGE[damage](path.read_bytes(), code_file(store, other).read_bytes()))
    parses.clear()
    for _ in range(2):
        assert facts(BotStore(store.path).get(bot_hash)) == facts(compile_bot(TEXT))
    assert len(parses) == 1


@pytest.mark.parametrize("maker", ["FINGERPRINT", "MAGIC_NUMBER"])
def test_code_from_another_compiler_or_python_is_rebuilt(store, parses, monkeypatch, maker):
    bot_hash = store.put(TEXT)
    monkeypatch.setattr(store_module, maker, b"newer")
    assert BotStore(store.path).get(bot_hash).text == TEXT
    assert len(parses) == 2


def test_short_names_are_part_of_the_build(store):
    bot_hash = store.put("vp + 1")
    renamed = {"vp": "cards_in_hand"}
    assert BotStore(store.path, short_names=renamed).get(bot_hash).source == compile_bot("vp + 1", renamed).source
    with pytest.raises(BotError):
        BotStore(store.path, short_names={}).get(bot_hash)


def test_the_fingerprint_follows_every_file_but_not_the_place(tmp_path):
    compiler, runtime = (
        Path(shutil.copytree(Path(sys.modules[name].__file__).parent, tmp_path / name))
        for name in ("catanbot_compiler", "catanbot_runtime")
    )
    shutil.rmtree(compiler / "__pycache__", ignore_errors=True)
    seen = [fingerprint(compiler, runtime)]
    assert seen == [FINGERPRINT]
    for path in (
        compiler / "language/library.bot",
        compiler / "syntax/grammar.peg",
        compiler / "backend/python/emit/body.py",
        runtime / "model/packing.py",
    ):
        path.write_bytes(path.read_bytes() + b"\n")
        seen.append(fingerprint(compiler, runtime))
    assert len(set(seen)) == 5


def test_a_changed_text_is_an_error_that_put_mends(store):
    bot_hash = store.put(TEXT)
    text_file(store, bot_hash).write_text(TEXT + " + 1")
    with pytest.raises(BadFile, match="no longer matches its hash"):
        store.get(bot_hash)
    store.put(TEXT)
    assert store.get(bot_hash).text == TEXT


def test_a_failed_write_leaves_nothing_and_does_not_stop_a_read(store, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    bot_hash = store.put(TEXT)
    code_file(store, bot_hash).unlink()
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(OSError, match="No space"):
        store.put("2")
    assert store.get(bot_hash).text == TEXT
    assert (list(store), list((store.path / "drafts").iterdir())) == ([bot_hash], [])


def test_a_text_is_synced_before_it_is_named_and_its_name_before_put_returns(store, monkeypatch):
    syncs = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: syncs.append((os.fstat(descriptor).st_ino, len(store))))
    text = text_file(store, store.put(TEXT))
    assert syncs == [(text.stat().st_ino, 0), (text.parent.stat().st_ino, 1)]


def test_only_its_own_abandoned_drafts_are_swept(store):
    old, new, authors = (store.path / "drafts" / name for name in ("a" * 32, "b" * 32, "idea.bot"))
    for draft in old, new, authors:
        draft.touch()
    for draft in old, authors:
        os.utime(draft, (0, 0))
    BotStore(store.path)
    assert set(new.parent.iterdir()) == {new, authors}


def test_what_is_not_a_store(store):
    (store.path / "format").write_text("catanbot bot store 2\n")
    with pytest.raises(BadFile, match="a newer catanbot"):
        BotStore(store.path)
    with pytest.raises(BadFile, match="it is a file"):
        BotStore(store.path / "format")


@pytest.mark.slow
def test_processes_make_and_fill_one_store_at_once(tmp_path):
    script = """
import sys, catanbot
sys.stdin.read()
store = catanbot.BotStore(sys.argv[1])
for number in range(40):
    store.put(f"vp + {number}")
    assert all(catanbot.BotStore(sys.argv[1]).get(each).hash == each for each in list(store)[:3])
"""
    writers = [subprocess.Popen([sys.executable, "-c", script, tmp_path], stdin=subprocess.PIPE) for _ in range(3)]
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(BotStore(tmp_path)) == 40


def test_it_pickles_as_its_path_and_short_names(tmp_path):
    store = BotStore(tmp_path, short_names={"mine": "cards_in_hand"})
    empty = pickle.dumps(store)
    bot = store.get(store.put("mine + 1"))
    assert pickle.dumps(store) == empty
    assert facts(pickle.loads(empty).get(bot.hash)) == facts(bot)


def test_a_deleted_bot_is_gone_for_every_reader_and_can_be_put_back(store):
    bot_hash, kept, reader = store.put(TEXT), store.put("1"), BotStore(store.path)
    in_use, _ = reader.get(bot_hash), store.get(bot_hash)
    shutil.copytree(code_file(store, bot_hash).parent, store.path / "code" / "cpython-399")
    store.delete(bot_hash)
    for method in store.get, reader.get, reader.text, reader.delete:
        with pytest.raises(KeyError):
            method(bot_hash)
    assert (list(reader), list(store.path.rglob(f"{bot_hash}*"))) == ([kept], [])
    assert str(Bot(in_use).explain(VIEW)) == str(Bot(TEXT).explain(VIEW))
    assert reader.get(store.put(TEXT)).text == TEXT


def test_a_bot_that_is_deleted_while_it_is_rebuilt_leaves_no_code(store, monkeypatch):
    bot_hash, analyse = store.put(TEXT), store_module.analyse
    code_file(store, bot_hash).unlink()
    monkeypatch.setattr(store_module, "analyse", lambda text, names: store.delete(bot_hash) or analyse(text, names))
    assert store.get(bot_hash).text == TEXT
    assert list(store.path.rglob(f"{bot_hash}*")) == []


@pytest.mark.slow
def test_processes_put_get_and_delete_one_bot_at_once(store):
    script = """
import contextlib, pickle, sys
store = pickle.load(sys.stdin.buffer)
for _ in range(100):
    bot_hash = store.put("vp")
    with contextlib.suppress(KeyError):
        assert store.get(bot_hash).text == store.text(bot_hash) == "vp"
        store.delete(bot_hash)
"""

    def work(_):
        return subprocess.run([sys.executable, "-c", script], input=pickle.dumps(store)).returncode

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(work, range(3))) == [0, 0, 0]
    assert list(store) == []


def test_threads_share_one_loaded_bot(store):
    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(store.get, [store.put(TEXT)] * 32))) == 1


def test_memory_holds_only_the_latest_bots(tmp_path, monkeypatch):
    monkeypatch.setattr(store_module, "_LOADED_BOTS", 4)
    store, cached = BotStore(tmp_path), len(catanbot.formulas.compiling.CACHE)
    scores = [weakref.ref(store.get(store.put(str(number)))._formula.score) for number in range(12)]
    assert [score() is not None for score in scores] == [False] * 8 + [True] * 4
    assert len(catanbot.formulas.compiling.CACHE) == cached


def test_compiling_a_folder_lists_every_refusal(tmp_path):
    folder, empty, path = tmp_path / "uploads", tmp_path / "empty", tmp_path / "store"
    folder.mkdir()
    empty.mkdir()
    contents = {
        "a.bot": b"vp +",
        "b.BOT": "vp\r\n".encode("utf-16"),
        "c.bot": b"pionts",
        "._b.bot": b"\0",
        "d.txt": b"",
    }
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    arguments = "compile", folder, empty, tmp_path / "gone.bot", "starter", "--store", path
    results = run_json(*arguments, status=1)
    assert [(Path(each["file"]).name, each["code"]) for each in results["refused"]] == [
        ("a.bot", "syntax"),
        ("c.bot", "unknown_name"),
        ("empty", "bad_file"),
        ("gone.bot", "bad_file"),
    ]
    assert results["accepted"][0] == {
        "file": str(folder / "b.BOT"),
        "hash": compile_bot("vp\n").hash,
        "max_steps": 1,
        "warnings": [],
    }
    assert list(BotStore(path)) == sorted(each["hash"] for each in results["accepted"])
    told = run(*arguments, status=1)
    assert told.stdout.endswith(f"  starter\n2 bots stored in {path}, 4 refused\n")
    assert "a.bot:1:" in told.stderr
    assert "c.bot:1:1: unknown_name" in told.stderr


def test_compiling_into_a_store_wrongly(tmp_path):
    (tmp_path / "file").touch()
    assert "several need --store" in run("compile", "starter", "general", status=2).stderr
    assert "only optimised" in run("compile", "starter", "--no-optimise", "--store", tmp_path, status=2).stderr
    assert "is empty" in run("compile", "starter", "--store", "", status=2).stderr
    assert "it is a file" in run("compile", "starter", "--store", tmp_path / "file", status=1).stderr


def test_the_embedding_example_runs(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, {})
    assert re.fullmatch(r"line 1, column 7: .*Did you mean victory_points\?\nseat [0-2] won\n", capsys.readouterr().out)


def test_large_code_is_stored_compressed_and_loads_without_compiling(tmp_path, monkeypatch):
    text = "fn a=round(sqrt(vp/hand));" + "/".join("a" * 2000)
    bot_hash = BotStore(tmp_path).put(text)
    (code,) = tmp_path.glob("code/*/*")
    monkeypatch.delattr(BotStore, "_compile")
    assert code.stat().st_size < len(BotStore(tmp_path).get(bot_hash).source) < 10 * len(text)
