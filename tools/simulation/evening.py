"""One seed's evening: a few deals on one reader, each under its own rules and with its own faults."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from random import Random

from faro_table.game.cards import DECK
from tools.simulation import players
from tools.simulation.camera import CAMERA
from tools.simulation.chips import Chips, Violation
from tools.simulation.dealer import MAX_STEPS, Dealer
from tools.simulation.faults import FAULTS, draw_cleanly, take_card
from tools.simulation.room import Room

DEALS = 4
SHUFFLE_SECONDS = 30
READERS = {
    "faro": 45,
    "line": 8,
    "wordy line": 4,
    "repeating line": 10,
    "keyboard": 4,
    "id12": 10,
    "rdm6300": 8,
    "parallax": 8,
    "pn532": 3,
}
"""How often each is chosen. Our own shoe can go wrong in the most ways."""
OPTIONS: dict[str, list[str | int]] = {
    "split": ["half", "all"],
    "odd_chip": ["player", "bank"],
    "stakes_stay": ["true", "false"],
    "high_card_pair": ["split", "push"],
    "call_pays": [0, 4, 5],
    "cathop_pays": [1, 2],
    "dead_bet": ["return", "claim"],
    "soda": ["shown", "shown", "hidden"],
    "min_bet": [1, 1, 3],
    "max_bet": [0, 0, 12],
    "case_max_bet": [0, 0, 5],
}


@dataclass(frozen=True)
class Outcome:
    counts: Counter[str]
    violation: str | None = None


def play_evening(seed: int, say: Callable[[str], None] = lambda _: None, camera: bool = False) -> Outcome:
    evening = Evening(seed, say, camera)
    try:
        evening.play_deal()
        if seen := evening.room.seen_by_all:
            _compare(seen, Evening(seed, lambda _: None, camera, other_soda=True))
        evening.room.seen_by_all = None
        for _ in range(DEALS - 1):
            evening.play_deal()
    except Violation as violation:
        return Outcome(evening.room.counts, f"Seed {seed}: {violation}")
    finally:
        evening.room.pi.close()
    return Outcome(evening.room.counts)


def _compare(seen: list[object], twin: "Evening") -> None:
    """The same deal with soda and hock exchanged must look the same until the soda is turned up."""
    with closing(twin.room.pi):
        twin.play_deal()
    for one, other in zip(seen, twin.room.seen_by_all or (), strict=False):
        if one != other:
            raise Violation(f"The screen depends on the hidden soda:\n{one}\n{other}")


class Evening:
    def __init__(self, seed: int, say: Callable[[str], None], camera: bool, other_soda: bool = False) -> None:
        chance = Random(seed)
        (reader,) = [CAMERA] if camera else chance.choices(list(READERS), list(READERS.values()))
        say(f"The reader is {reader}.")
        self.room = Room(chance, reader, say)
        self._learning = self.room.pi.has_habits
        """The table may ask about a reader's keyboard or wording until it has seen one whole deal."""
        # While the table is learning a reader, whether it has to ask depends on which card came first.
        self.room.seen_by_all = None if self._learning else []
        self.dealer = Dealer(self.room)
        self._other_soda = other_soda
        self._faults = [fault for fault, only in FAULTS if not only or self.room.pi.protocol in only]

    def play_deal(self) -> None:
        room, dealer = self.room, self.dealer
        trouble = room.chance.choice([0, 0.04, 0.08, 0.2])
        self._begin(trouble)
        for _ in range(MAX_STEPS):
            if room.screen.voided or (room.screen.phase == "over" and len(room.drawn) >= 51):
                break
            if self._other_soda and not room.soda_is_secret:
                return
            self._next_card(trouble)
        else:
            raise Violation("The deal never ends")
        self._end(trouble)
        room.counts["deals"] += 1
        room.counts["deals with no fault"] += not trouble
        if not (trouble or self._learning) and (dealer.taps > room.pi.lookalikes or room.screen.notices):
            raise Violation(f"A deal with no fault cost {dealer.taps} taps, or gave a notice")
        self._learning &= room.screen.voided

    def _begin(self, trouble: float) -> None:
        room, dealer, chance = self.room, self.dealer, self.room.chance
        room.order(
            "rules classic " + " ".join(f"{key}={chance.choice(values)}" for key, values in OPTIONS.items())
        )
        stale = trouble and room.pi.protocol == "faro" and chance.random() < 0.1
        if stale:
            room.say("cards pass the shoe while they are gathered, and wait in it")
            room.pi.wire_cut = True
            for card in room.deck[1:3]:
                room.pi.sweep(card)
        room.pi.uncover(None)
        room.pi.lookalikes = 0
        room.pi.wait(SHUFFLE_SECONDS)
        deck, before = chance.sample(DECK, len(DECK)), len(room.record)
        if self._other_soda:
            deck[0], deck[-1] = deck[-1], deck[0]
        hidden, start = room.screen.rules["soda"] == "hidden", chance.random() if trouble else 1
        early = start < 0.15 and not stale
        if early:
            room.say("the soda reaches the reader before New deal")
            room.pi.present(deck[0])
            room.pi.wait(1)
        taken_for_hock = len(room.record) > before
        room.order("new")
        room.pi.new_deal()
        room.deck, room.drawn, room.excuses, room.soda_is_secret = deck, [], [], hidden
        room.pi.reported.clear()
        dealer.taps, dealer.slips = 0, 2 * trouble
        if stale:
            room.pi.restart(reboot=False)
            dealer.look()
            room.pi.wire_cut = False
            room.pi.wait(1.1)
            if room.record:
                raise Violation("Reads from before the deal were dealt")
            room.pi.reported.clear()
        if early:
            take_card(room)
            if taken_for_hock:
                room.excuse("a soda that is the last deal's unread hock")
            room.pi.wait(chance.choice([0.1, 1.2]))
            dealer.look()
            room.pi.remove()
            draw_cleanly(room, dealer)
        elif start < 0.3 and hidden:
            dealer.tap("burn")
            if start < 0.25 and room.pi.protocol != CAMERA:
                draw_cleanly(room, dealer)
            else:
                room.pi.uncover(take_card(room), face_down=True)
        dealer.look()

    def _next_card(self, trouble: float) -> None:
        room, dealer, chance = self.room, self.dealer, self.room.chance
        if len(room.drawn) >= 51 or room.screen.phase == "over":  # the box and the screen end apart
            return dealer.check_piles()
        if room.screen.bets_open and len(room.drawn) % 2 and chance.random() < 0.5:
            players.play(room)
            dealer.look()
        room.pi.wait(1.6 if trouble else 0.3)
        if chance.random() < trouble:
            fault = chance.choice(self._faults)
            room.say(f"-- {fault.__name__}")
            room.counts[f"fault: {fault.__name__}"] += 1
            fault(room, dealer)
            dealer.look()
        else:
            expected = self._after_true_turn()
            draw_cleanly(room, dealer)
            dealer.look()
            if expected and expected[0] == dealer.taps and expected[1].counted() != room.chips.counted():
                raise Violation(f"The turn left {room.chips.counted()}, not {expected[1].counted()}")
        if room.excuses and chance.random() < 0.15:
            dealer.check_piles()  # someone at the table speaks up
        if trouble and chance.random() < 0.001:
            dealer.tap("void")
            dealer.look()
        return None

    def _after_true_turn(self) -> tuple[int, Chips] | None:
        """If the next card is a winner and the record is right: the chips that the rules would leave."""
        room, screen = self.room, self.room.screen
        in_step = len(room.record) == len(room.drawn) and not room.excuses and not screen.corrections
        if screen.phase != "winner" or not in_step:
            return None
        chips = room.chips.copy()
        chips.settle(
            [str(card.rank) for card in room.deck[: len(room.drawn) + 1]], screen.rules, screen.barred
        )
        return self.dealer.taps, chips

    def _end(self, trouble: float) -> None:
        room, dealer = self.room, self.dealer
        if len(room.drawn) == 51 and room.chance.random() < 0.5:
            draw_cleanly(room, dealer)
            dealer.look()
        if trouble and room.chance.random() < 0.1:
            room.say("New deal by mistake")
            deck, room.deck, room.soda_is_secret = room.deck, [], False
            excuses = list(room.excuses)
            dealer.tap("new")
            if not dealer.tap("undo"):
                raise Violation("New deal cannot be undone")
            room.deck, room.excuses = deck, excuses
            dealer.check_piles()
