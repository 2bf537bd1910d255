"""Replay one evening, and print all that happens in it."""

import click

from tools.simulation.evening import play_evening


@click.command()
@click.argument("seed", type=int)
@click.option("--camera", is_flag=True, help="The shoe is a camera.")
def main(seed: int, camera: bool) -> None:
    """Play the evening of SEED. Exits with 1 at a violation."""
    outcome = play_evening(seed, click.echo, camera)
    click.echo(outcome.violation or "No violation.")
    raise SystemExit(bool(outcome.violation))


if __name__ == "__main__":
    main()
