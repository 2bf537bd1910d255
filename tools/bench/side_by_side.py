"""Two source trees read the same pictures turn about, so that a busy machine slows both alike."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import click

from faro_table.game.cards import Card
from tools.bench.sources import Source

WAYS = ("cold", "hinted")


class Timed(NamedTuple):
    answer: Card | None
    ms: float


def read_in_turn(sources: Iterable[Source], paths: Iterable[Path]) -> dict[tuple[str, Source], list[Timed]]:
    """For each of `WAYS` and each tree, its read of each picture."""
    reads: dict[tuple[str, Source], list[Timed]] = {}
    with ExitStack() as stack:
        readers = {source: stack.enter_context(_start(source)) for source in sources}
        for path in paths:
            for source, reader in readers.items():
                assert reader.stdin and reader.stdout
                reader.stdin.write(json.dumps(str(path.resolve())) + "\n")
                if not (line := reader.stdout.readline()):
                    raise click.ClickException(f"{source.name} could not read {path}. Its error is above.")
                for way, (answer, ms) in zip(WAYS, json.loads(line), strict=True):
                    reads.setdefault((way, source), []).append(
                        Timed(Card.parse(answer) if answer else None, ms)
                    )
    return reads


def _start(source: Source) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("timed_reader.py")],
        env=os.environ | {"PYTHONPATH": str(source.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        bufsize=1,
    )
