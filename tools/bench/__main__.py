"""`make bench`: the table's speed and memory against their targets. It needs Linux, and runs on a Pi too."""

import resource
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tools.bench import (
    crowd,
    evenings,
    hall,
    hall_kills,
    kills,
    latency,
    papers,
    replay,
    simulate,
    soak,
    sources,
    startup,
)
from tools.bench.power import cuts

COMPARED = {"startup": startup.measure, "latency": latency.measure}
"""These measure another source tree as well."""
ALONE = {
    "replay": replay.measure,
    "languages": latency.measure_in_languages,
    "camera": latency.measure_with_camera,
    "streams": crowd.measure_streams,
    "idle": crowd.measure_idle,
    "evenings": evenings.measure,
    "papers": papers.measure,
    "kills": kills.measure,
    "power": cuts.measure,
    "hall": hall.measure,
    "hall-kills": hall_kills.measure,
    "simulate": simulate.measure,
    "soak": soak.measure,
}
PARTS = [*COMPARED, *ALONE]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--beside", metavar="TREE", help=f"A folder or a commit. Default: {sources.FIRST_RELEASE}.")
def main(parts: tuple[str, ...], beside: str | None) -> None:
    """Measure the named parts, or all but the long simulation. Exits with 1 if a target is missed."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    missed = False
    with _scratch() as unpacked:
        other = sources.find(beside or sources.FIRST_RELEASE, unpacked)
        if beside and not other:
            raise click.UsageError(f"{beside} is neither a commit nor a folder that holds faro_table.")
        if not other:
            click.echo(f"Commit {sources.FIRST_RELEASE} is not here. To compare, give --beside a copy of it.")
        for part in parts or [part for part in PARTS if part != "simulate"]:
            with _scratch() as folder:
                for figure in COMPARED[part](folder, other) if part in COMPARED else ALONE[part](folder):
                    click.echo(figure)
                    missed |= figure.missed
    raise SystemExit(missed)


@contextmanager
def _scratch() -> Iterator[Path]:
    (build := Path("build")).mkdir(exist_ok=True)  # on the real disk: /tmp may be memory
    with TemporaryDirectory(dir=build) as folder:
        yield Path(folder).resolve()


if __name__ == "__main__":
    main()
