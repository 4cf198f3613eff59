"""Runs a target under atheris.

    python -m tests.fuzz TARGET FOLDER [-max_total_time=600] [other libFuzzer flags]

FOLDER keeps the corpus and the inputs that fail. Give one of those in its place to run it alone.
"""

import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from random import Random

import atheris

from tests.fuzz import TARGETS

_SHARE_OF_BLIND_MUTATIONS = 0.2  # libFuzzer's own, which seldom get past a decoder
_FLAGS = ["-max_len=70000", "-len_control=0", "-timeout=120", "-print_final_stats=1"]


def main():
    parser = ArgumentParser(prog="python -m tests.fuzz", allow_abbrev=False)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folder", type=Path)
    arguments, flags = parser.parse_known_args()
    with atheris.instrument_imports(include=["catanbot", "catanbot_compiler", "catanbot_runtime"]):
        target = import_module(f"tests.fuzz.{arguments.target}")
    if arguments.folder.is_file():
        print("accepted" if target.check(arguments.folder.read_bytes()) else "refused")
        return

    corpus = arguments.folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)

    def mutate(data, longest, seed):
        random = Random(seed)
        if random.random() < _SHARE_OF_BLIND_MUTATIONS:
            return atheris.Mutate(data, min(longest, len(data) + 64))
        return target.mutate(data, random)[:longest]

    command = [sys.argv[0], str(corpus), f"-artifact_prefix={arguments.folder}/", *_FLAGS, *flags]
    atheris.Setup(command, target.check, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
