"""The taps of many seeded evenings. The browser test taps one of them out on the real screen."""

import sys
from random import Random
from statistics import median

from faro_table.journal.writer import Journal
from faro_table.table.table import Table
from tools.taps.crowd import REGULARS, RESTLESS, Crowd
from tools.taps.dealer import Dealer

MAX_TAPS_IN_A_TURN, MAX_TAPS_IN_A_DEAL = 12, 100


def two_deals(seed: int, habits: tuple[float, float]) -> tuple[list[int], list[int]]:
    table = Table(Journal.in_memory())
    dealer = Dealer(table, lambda step: table.submit(step.order))
    crowd, shuffle = Crowd(seed, *habits), Random(seed)
    return dealer.deal(crowd, shuffle), dealer.deal(crowd, shuffle)


def summary(deals: tuple[list[int], ...]) -> str:
    totals, worst = [sum(deal) for deal in deals], [max(deal) for deal in deals]
    return (
        f"opening {median(deal[0] for deal in deals):g}, "
        f"worst turn {median(worst):g} (up to {max(worst)}; "
        f"{sum(taps <= MAX_TAPS_IN_A_TURN for taps in worst)} within {MAX_TAPS_IN_A_TURN}), "
        f"deal {median(totals):g} (up to {max(totals)}; "
        f"{sum(taps <= MAX_TAPS_IN_A_DEAL for taps in totals)} within {MAX_TAPS_IN_A_DEAL})"
    )


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 20)
    print(f"Medians of {len(seeds)} evenings")
    for title, habits in (("Players who mostly repeat", REGULARS), ("Players who never do", RESTLESS)):
        first, second = zip(*(two_deals(seed, habits) for seed in seeds), strict=True)
        print(f"{title}\n  first deal: {summary(first)}\n  next deal:  {summary(second)}")
