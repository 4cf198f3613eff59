"""Installs catanbot in a new environment outside the checkout, and uses it there.

python .ci/as_a_user.py WHEEL_OR_PIP_URL
"""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

LOCK = Path(__file__).parents[1].absolute() / "requirements.lock"


def check_tournament(catanbot, home):
    (home / "mine.bot").write_text("100 * victory_points + 120 * cards_per_roll")
    options = [
        "--games",
        "8",
        "--workers",
        "2",
        "--out",
        "games.db",
        "--html",
        "report.html",
        "--site",
        "site",
        "--json",
    ]
    command = [catanbot, "tournament", "mine.bot", "level3", *options]
    done = subprocess.run(command, cwd=home, capture_output=True, check=True)
    assert json.loads(done.stdout)["games"] == 8
    assert list((home / "cache").glob("kernel-*.bin"))
    assert b"Python engine" not in done.stderr
    assert "<img" in (home / "report.html").read_text("utf-8")
    assert "slider" in (home / "site" / "replay.js").read_text("utf-8")


def check_missing_extra(catanbot, home):
    refused = subprocess.run([catanbot, "workshop", "--data", "data"], cwd=home, capture_output=True, text=True)
    assert refused.returncode == 1
    assert "[server]" in refused.stderr


def check_workshop(catanbot, home):
    command = [catanbot, "workshop", "--data", "data", "--port", "0", "--no-browser", "--json"]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE) as workshop:
        try:
            link = urlsplit(json.loads(workshop.stdout.readline())["url"])

            def fetched(path, body=None):
                headers = {"Workshop-Key": link.fragment.rpartition("/")[2], "Content-Type": "application/json"}
                request = Request(f"http://{link.netloc}{path}", body and json.dumps(body).encode(), headers)
                with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
                    return reply.read().decode()

            assert "main.js" in fetched("/")
            assert "most_pips_one_road_away" in fetched("/workshop/manual")
            assert "victory_points" in fetched("/workshop/check", {"text": "victory_pionts"})
        finally:
            workshop.terminate()


def main(source):
    with TemporaryDirectory(prefix="as a usér ") as folder:
        home = Path(folder)
        os.environ["CATANBOT_CACHE"] = str(home / "cache")
        venv.create(home / "venv", with_pip=True)
        install, catanbot = [home / "venv/bin/pip", "install", "-q", "-c", LOCK], home / "venv/bin/catanbot"
        subprocess.check_call([*install, source])
        check_tournament(catanbot, home)
        check_missing_extra(catanbot, home)
        subprocess.check_call([*install, "catanbot[server]"])  # the extra of what is already installed
        check_workshop(catanbot, home)
    print(f"{source} works as installed")


if __name__ == "__main__":
    main(*sys.argv[1:])
