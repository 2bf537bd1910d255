"""Random evenings: any house options, and every kind of action, legal or not."""

from hypothesis import strategies as st

from faro_table.game.cards import DECK, RANKS
from faro_table.game.script import parse_line

HOUSE_RULES = st.builds(
    lambda preset, options: " ".join(
        ["rules", preset, *(f"{key}={value}" for key, value in options.items())]
    ),
    st.sampled_from(["classic", "parlour", "stuss"]),
    st.fixed_dictionaries(
        {},
        optional={
            "split": st.sampled_from(["half", "all"]),
            "odd_chip": st.sampled_from(["player", "bank"]),
            "stakes_stay": st.booleans(),
            "high_card_pair": st.sampled_from(["split", "push"]),
            "call_pays": st.integers(0, 6),
            "cathop_pays": st.integers(0, 3),
            "dead_bet": st.sampled_from(["return", "claim"]),
            "soda": st.sampled_from(["shown", "hidden"]),
            "min_bet": st.integers(0, 3),
            "max_bet": st.sampled_from([0, 12]),
            "case_max_bet": st.sampled_from([0, 5]),
        },
    ),
)
NAMES = ["Ann", "Bo", "Cy"]


def random_command(random, state):
    """Mostly what a table would do next, so that deals get finished."""
    deal, name, chips = state.deal, random.choice(NAMES), random.randint(1, 15)
    if not state.dealing and random.random() < 0.5:
        return parse_line("new")[0]
    dealt = deal.cards if deal else ()
    card = random.choice([card for card in DECK if card not in dealt] or DECK)
    ranks = [str(rank) for rank in random.sample(RANKS, 4)]
    spot = random.choice([ranks[0], "-".join(ranks), f"{ranks[0]}/{ranks[1]}", "high"])
    spot += random.choice(["", " copper"])
    if deal and (calls := deal.calls) and random.random() < 0.6:
        spot = str(random.choice(calls))
    owner, place = (
        (bet.player, bet.place) if state.bets and (bet := random.choice(state.bets)) else (name, "9")
    )
    position, settle = random.randint(1, len(dealt) + 1), random.choice(["", "settle"])
    weighted = {
        f"deal {card}": 60,
        f"bet {name} {chips} {spot}": 40,
        f"late {name} {chips} {spot}": 4,
        f"buyin {name} 50": 5,
        f"take {owner} {place}": 2,
        f"reduce {owner} 2 {place}": 2,
        f"move {owner} {place} {spot}": 2,
        f"{random.choice(['bar', 'unbar'])} {owner} {place}": 3,
        f"claim {name} {owner} {place}": 4,
        f"fix {position} {card} {settle}": 2,
        f"insert {position} {card} {settle}": 2,
        f"remove {position} {settle}": 1,
        f"swap {position} {settle}": 1,
        f"goodwill {name} 3 why": 1,
        f"cashout {name}": 1,
        "undo": 4,
        "burn": 0 if dealt else 60,
        "void": 0.2,
    }
    return parse_line(random.choices(list(weighted), list(weighted.values()))[0])[0]
