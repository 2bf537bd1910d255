"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from faro_table.game.indices import RANK_OF_LETTER

Command = TypeVar("Command", bound=Callable[..., None])

config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="The TOML config. Default: the installed service's, if there is one.",
)
data_option = click.option(
    "--data",
    "data_path",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    help="The data folder. Default: the installed service's, or else this user's.",
)
indices_option = click.option(
    "--indices",
    type=click.Choice(tuple(RANK_OF_LETTER)),
    default="en",
    help="The letters on the court cards: J Q K (en, the default), B D K (de, da), B V H (nl) or V D R (fr).",
)
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 8000. 0 takes any free port."
)


def host_option(default: str) -> Callable[[Command], Command]:
    return click.option("--host", metavar="H", help=f"The address to listen on. {default}")
