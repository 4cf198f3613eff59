"""A club's folder of entries, from the check to the site and the final."""

import re
import shutil
from html import escape
from pathlib import Path

import pytest

import catanbot
from tests.support.cli import run, run_json

TEXT = "100 * victory_points + 117.25 * cards_per_roll"
ODD_NAME = "<img src=x> & 'co'"
FILES = {
    "alice.bot": TEXT,
    "copy.bot": f"# all mine\n{TEXT.replace(' ', '')}\n",
    "champion.bot": "victory_points # </pre><script>alert(1)</script>",
    f"{ODD_NAME}.bot": f"# catanbot: depth=2\n{TEXT}",
    "broken.bot": "(7771 * victory_points).pionts",
    "frank.bot.txt": TEXT,
    "late/zed.bot": TEXT,
    ".DS_Store": "",
}
LEFT_OUT = {
    ".DS_Store": "not_taken",
    "frank.bot.txt": "not_taken",
    "late/zed.bot": "not_taken",
    "broken.bot": "wrong_kind",
}
SHORT = "--games", 24, "--seats", 2, "--seed", 1, "--target", 4, "--max-turns", 40, "--workers", 1


def make_entries(folder):
    for name, text in FILES.items():
        (path := folder / "entries" / name).parent.mkdir(exist_ok=True, parents=True)
        path.write_text(text)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    make_entries(folder := tmp_path_factory.mktemp("club"))
    run(
        "tournament",
        folder / "entries",
        "--skip-refused",
        *SHORT,
        "--out",
        folder / "games.db",
        "--site",
        folder / "site",
    )
    return folder


@pytest.fixture(autouse=True)
def _in_a_copy(played, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(played, tmp_path / "club"))


def site_text():
    return "".join(path.read_text() for path in Path("site").rglob("*.*"))


def test_check_accounts_for_every_file():
    found = run_json("check", "entries", status=1)
    named = [each["file"] for kind in ("accepted", "refused", "not_taken") for each in found[kind]]
    assert sorted(named) == sorted(f"entries/{name}" for name in FILES)
    assert found["copies"] == [["entries/alice.bot", "entries/copy.bot"]]
    told = run("check", "entries", status=1).stderr
    assert "entries/frank.bot.txt: not taken: its name must end in .bot" in told
    assert "entries/alice.bot and entries/copy.bot are the same bot" in told


def test_a_refusal_stops_the_run_unless_it_is_skipped_and_a_missing_file_always_does():
    assert "--skip-refused" in run("tournament", "entries", *SHORT, status=1).stderr
    assert (
        "gone.bot: no such file" in run("tournament", "entries", "gone.bot", "--skip-refused", *SHORT, status=1).stderr
    )


def test_the_first_player_of_a_field_is_never_skipped():
    run("tournament", "entries/broken.bot", "novice", "starter", "--field", "--skip-refused", *SHORT, status=1)


def test_a_label_that_is_a_path_is_published_without_its_folders():
    players = (
        Path("entries/champion.bot").absolute(),
        "champion",
        f"mcts:formula={Path('entries/alice.bot').absolute()},simulations=1",
    )
    catanbot.tournament(players, games=3, seed=1, target=3, workers=1, site="site")
    assert ("entries" in site_text(), "champion.bot" in site_text(), "formula=alice.bot" in site_text()) == (
        False,
        True,
        True,
    )


def test_the_stored_results_keep_what_was_left_out_and_the_copies():
    shutil.rmtree("entries")
    results = run_json("report", "games.db")
    assert {each["name"]: each["code"] for each in results["left_out"]} == LEFT_OUT
    assert results["copies"] == [["alice", "copy"]]
    assert "4 files did not play" in run("report", "games.db").stdout


def test_a_run_resumes_when_only_the_files_left_out_have_changed():
    Path("entries/broken.bot").unlink()
    run("tournament", "entries", *SHORT, "--out", "games.db")
    assert len(catanbot.tournament("games.db").left_out) == 3


def test_the_site_accounts_for_every_file_and_keeps_texts_and_paths_private(played):
    index, everything = Path("site/index.html").read_text(), site_text()
    for name in FILES:
        assert escape(name.removesuffix(".bot")).replace("&#x27;", "&#39;") in index
    assert catanbot.compile_bot(TEXT).hash in everything
    assert [secret for secret in ("117.25", "7771", str(played), "<img") if secret in everything] == []
    for page in Path("site").rglob("*.html"):
        links = re.findall(r'(?:href|src)="(?!data:|#)([^"]+)"', page.read_text())
        assert [link for link in links if not (page.parent / link).is_file()] == []


def test_text_is_shown_as_text_when_asked_and_goes_again_with_the_pages_of_an_earlier_site():
    Path("site/CNAME").write_text("mine")
    catanbot.tournament("games.db", site="site", show_text=True)
    assert ("117.25" in site_text(), "&lt;script&gt;alert" in site_text(), "<script>alert" in site_text()) == (
        True,
        True,
        False,
    )
    run("tournament", "novice", "starter", *SHORT, "--games", 2, "--site", "site")
    assert ("117.25" in site_text(), len(list(Path("site/entrants").iterdir()))) == (False, 2)
    assert Path("site/CNAME").read_text() == "mine"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--site mine", "catanbot did not write it"),
        ("--site .", "would publish"),
        ("--site heats", "would publish"),
        ("--site new --out new/a.db", "would publish"),
    ],
)
def test_a_site_is_refused_before_any_game(options, message):
    Path("mine").mkdir()
    Path("heats").mkdir()
    shutil.copy("games.db", "heats/one")
    Path("mine/index.html").write_text("my page")
    refused = run("tournament", "novice", "starter", *options.split(), status=1)
    assert (message in refused.stderr, refused.stdout, Path("mine/index.html").read_text()) == (True, "", "my page")


def test_an_entrants_games_agree_with_the_table_and_with_their_records():
    standing = next(each for each in catanbot.tournament("games.db").summary.players if each.label == "alice")
    counts = {
        result: run_json("games", "games.db", "alice", "--result", result)["count"]
        for result in ("won", "lost", "unfinished")
    }
    assert (counts["won"], counts["unfinished"], sum(counts.values())) == (
        standing.win_rate.wins,
        standing.unfinished,
        standing.games,
    )
    games = run_json("games", "games.db", "alice", "--against", "copy")["games"]
    assert len(games) == 4
    for game in games:
        record = run_json("replay", "games.db", "--game", game["game"])
        assert (record["players"][game["seat"]], record["players"][1 - game["seat"]]) == ("alice", "copy")
    assert "These are the first 2" in run("games", "games.db", "alice", "--limit", 2).stdout


def test_why_repeats_the_stored_entrants_moves_ties_and_all():
    """This `champion` is a one-term bot, so nearly all its moves are ties."""
    shutil.rmtree("entries")
    for game in run_json("games", "games.db", "champion", "--limit", 2)["games"]:
        moves = run_json("replay", "games.db", "--game", game["game"])["moves"]
        for event in [each for each in moves if each["seat"] == game["seat"]][:3]:
            asked = "games.db", "--game", game["game"], "--ply", event["ply"]
            assert run_json("why", "champion", *asked)["options"][0]["option"] == event["move"]
    assert run_json("why", "champion:depth=2", *asked)["seed"] == "0"


def test_the_best_play_a_final_as_they_were_stored():
    shutil.rmtree("entries")
    best = [(each.label, each.depth) for each in catanbot.tournament("games.db").summary.ranked()[:3]]
    final = run_json("tournament", "games.db:top=3", "house", *SHORT, "--games", 2)
    assert [(each["label"], each["depth"]) for each in final["players"]] == [*best, ("house", None)]
    assert "from 1 to 4" in run("tournament", "games.db:top=5", status=2).stderr


def test_a_file_cannot_name_a_module_for_a_final_to_import():
    sample = Path(__file__).parents[1] / "tournaments" / "samples" / "format1-six-seats.db"
    with pytest.raises(ValueError, match="whose code is not stored"):
        catanbot.tournament([f"{sample}:top=3", "house"])
