"""`faro-table odds`: the house edge."""

import json
from pathlib import Path

import click

from faro_table import config
from faro_table.cli.options import config_option
from faro_table.game.odds import figures, warnings
from faro_table.game.rules import Rules
from faro_table.game.script import parse_option
from faro_table.wording.narrator import rules_in_words


@click.command()
@click.option("--rules", "preset", metavar="PRESET", help="classic, parlour or stuss. Default: the config's.")
@click.option("--set", "changes", metavar="KEY=VALUE", multiple=True, help="Change a house option.")
@config_option
@click.option("--json", "as_json", is_flag=True, help="Print exact fractions, as JSON.")
def odds(preset: str | None, changes: tuple[str, ...], config_path: Path | None, as_json: bool) -> None:
    """Work out the bank's edge on each kind of bet, exactly."""
    if preset is not None and config_path is not None:
        raise click.UsageError("Give --rules or --config, not both.")
    base = config.load(config_path).rules if preset is None else Rules.of(preset)
    rules = Rules.of(base.preset, base.changes | dict(map(parse_option, changes)))
    if as_json:
        exact = {figure.key: figure.exact or None for figure in figures(rules)}
        click.echo(json.dumps(exact))
    else:
        click.echo(_in_words(rules))
    for warning in warnings(rules):
        click.echo(f"Warning: {warning}", err=True)


def _in_words(rules: Rules) -> str:
    splits, *edges = figures(rules)
    lines = [f"The bank's edge under {rules_in_words(rules)}:", ""]
    lines += [f"  {edge.title:<17}{edge.rounded:>11}  {edge.exact:<9} {edge.meaning}" for edge in edges]
    lines += ["", f"A deal has {splits.rounded} splits on average ({splits.exact})."]
    if rules.split == "half":
        lines.append(
            f"These count a split as an exact half. At the table the {rules.odd_chip} gets an odd chip."
        )
    return "\n".join(lines)
