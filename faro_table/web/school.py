"""The dealer's school. Each drill is a real game under the house's rules, which gives its answers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from typing_extensions import TypedDict

from faro_table.game import commands as do
from faro_table.game.bets import Bet, Outcome, Place, Result, place_in_words
from faro_table.game.card_words import the
from faro_table.game.cards import DECK, RANKS, Card, Rank, Suit
from faro_table.game.cloth import cloth_of
from faro_table.game.deal import Deal
from faro_table.game.game import Game
from faro_table.game.rules import MAX_CHIPS, Rules
from faro_table.game.settlement import one_for_each_stake, split_share
from faro_table.game.spots import PLACES, Call, HighCard, Ranks, Spot, is_simple
from faro_table.language.text import Text, joined
from faro_table.table.cloth_view import cloth_view
from faro_table.table.view_types import ClothView, StakeView
from faro_table.wording.calls import steps_in_words, to_do


class QuestionForLearnerView(TypedDict):
    stake: int | None
    """The index of the stake that is asked about."""
    ask: str
    choices: list[str]
    answer: int
    why: str
    held: bool
    """The winner is not known yet."""


class DrillView(TypedDict):
    title: str
    lesson: str
    loser: str
    winner: str
    dead: list[str]
    stakes: list[StakeView]
    questions: list[QuestionForLearnerView]
    cloth: ClothView
    """The map that the dealer's screen shows for this turn."""


class _Turn:
    """A game in which each stake has a player of its own, and two cards are about to be drawn."""

    def __init__(self, rules: Rules, chance: Random) -> None:
        self.chance, self.game = chance, Game()
        self.game.act(do.ChooseRules(replace(rules, min_bet=1, max_bet=0, case_max_bet=0)))
        self.game.act(
            do.NewDeal(rules.chip_sizes if min(rules.chip_sizes, default=1) <= MAX_CHIPS // 10 else ())
        )
        self.soda, self.loser, self.winner, self.other = chance.sample(RANKS, 4)
        self.before = [Card(self.soda)]
        """The cards that are dealt before the turn."""
        self.misread: Rank | None = None
        self.held = False
        self._free = [spot for spot in PLACES if isinstance(spot, Ranks) and not is_simple(spot)]

    @property
    def deal(self) -> Deal:
        assert self.game.state.deal is not None
        return self.game.state.deal

    def touching(self, *ranks: Rank, but: Rank | None = None) -> Spot:
        """A free place between cards that touches these ranks. The map has room for one stake there."""
        free = [spot for spot in self._free if {*ranks} <= {*spot.win} and but not in spot.win]
        self._free.remove(spot := self.chance.choice(free))
        return spot

    def stake(self, places: Iterable[Place]) -> list[Bet]:
        rules, bets = self.deal.rules, list[Bet]()
        self.game.deal(*self.before)
        for place in dict.fromkeys(places):
            if isinstance(place.spot, Call) or rules.bets == "all" or is_simple(place.spot):
                count = 3 if self.loser == self.winner and len(bets) % 2 else self.chance.choice((2, 4, 6))
                bets.append(bet := Bet(str(len(bets) + 1), place, count * min(rules.chip_sizes, default=5)))
                self.game.buy_in(bet.player, bet.chips)
                self.game.act(do.PlaceBet(bet.player, bet.chips, place))
        return bets


def _on(rank: Rank, copper: bool = False) -> Place:
    return Place(Ranks((rank,)), copper)


def _flat(turn: _Turn) -> list[Place]:
    return [_on(turn.loser), _on(turn.winner), _on(turn.other)]


def _coppered(turn: _Turn) -> list[Place]:
    return [_on(turn.loser, True), _on(turn.winner, True), _on(turn.winner), _on(turn.other, True)]


def _between(turn: _Turn) -> list[Place]:
    first = turn.chance.randint(1, 3)
    loser, winner = turn.chance.sample(RANKS[first : first + 2], 2)  # Neighbours, so a chip can touch both.
    turn.loser, turn.winner = loser, winner
    lost, won = turn.touching(loser, but=winner), turn.touching(winner, but=loser)
    return [
        Place(lost),
        Place(won),
        Place(turn.touching(loser, winner)),
        Place(turn.touching(loser, but=winner), True),
        Place(turn.touching(Rank.SEVEN)),
    ]


def _high_card(turn: _Turn) -> list[Place]:
    if turn.chance.random() < 0.5 and Rank.ACE not in (turn.loser, turn.soda):
        turn.winner = Rank.ACE
    return [Place(HighCard()), Place(HighCard(), True), _on(turn.winner)]


def _split(turn: _Turn) -> list[Place]:
    turn.winner = turn.loser
    return [_on(turn.loser), _on(turn.loser, True), Place(turn.touching(turn.loser)), Place(HighCard())]


def _dead_rank(turn: _Turn) -> list[Place]:
    turn.before += map(Card, (turn.winner, turn.winner, turn.winner, turn.loser, turn.loser, turn.loser))
    return [
        _on(turn.winner),
        _on(turn.loser, True),
        Place(turn.touching(turn.winner, but=turn.loser)),
        _on(turn.other),
    ]


def _last_turn(turn: _Turn) -> list[Place]:
    left = {Card(rank, Suit.SPADES) for rank in (turn.loser, turn.winner, turn.other)}
    turn.before = [Card(card.rank) for card in DECK if card not in left]
    calls = [Place(Call(turn.loser, turn.winner)), Place(Call(turn.winner, turn.loser))]
    return [*(calls if turn.deal.rules.has_calls else ()), *_flat(turn)]


def _hold(turn: _Turn) -> list[Place]:
    turn.held = True
    return [_on(turn.loser), _on(turn.winner, True)]


def _mend(turn: _Turn) -> list[Place]:
    turn.misread = turn.other
    return _flat(turn)


def _full_table(turn: _Turn) -> list[Place]:
    lost, won = turn.touching(turn.loser, but=turn.winner), turn.touching(turn.winner, but=turn.loser)
    spots = [*(place.spot for place in _flat(turn)), lost, won, HighCard()]
    return [Place(spot, turn.chance.random() < 0.5) for spot in spots]


class Lesson(NamedTuple):
    title: Text
    words: Text
    set_up: Callable[[_Turn], list[Place]]


def lessons(rules: Rules) -> list[Lesson]:
    """The drills that this house needs, in order. The crib has the same words."""
    stays = (
        Text("A winning stake stays down.")
        if rules.stakes_stay
        else Text("Hand back a winning stake with its winnings.")
    )
    flat = Text(
        "Each turn is two cards: the first loses, the second wins. Take the chips on the loser. "
        "Then pay the chips on the winner, one for one."
    )
    copper = Text(
        "A copper on top of a stake bets that the card loses. Pay it on the loser, and take it on the winner."
    )
    between = Text(
        "A chip between cards is on each card that it touches. "
        "If it touches the loser and the winner, leave it."
    )
    high = Text(
        "High card wins if the winner is higher than the loser. The ace is low. Settle it on every turn."
    )
    dead = Text("When all four cards of a rank have shown, it is dead. Settle the turn first.")
    last = Text("Turn 25 is the last. Settle it, then hand back every stake that is left.")
    call = Text(
        "Before it, guests may call the loser and the winner. The right call pays {odds} to 1, "
        "or {cat_hop} to 1 if two of the last three cards are alike.",
        odds=rules.call_pays,
        cat_hop=rules.cathop_pays,
    )
    hold = Text(
        "If the table is not sure of a card, it is held. Move no chips. "
        "Look at the real card, and tap its rank."
    )
    mend = Text(
        "The real cards always win over the screen. Tap Problem, then the wrong card, and give "
        "the right one. The map then shows what to put back and what to pay."
    )
    found = [
        Lesson(Text("Take, then pay"), joined([flat, stays]), _flat),
        Lesson(Text("Coppers"), copper, _coppered),
        Lesson(Text("Between the cards"), between, _between),
        Lesson(Text("High card"), high, _high_card),
        Lesson(Text("A split"), joined(_on_a_split(rules)), _split),
        Lesson(Text("A dead rank"), joined([dead, _dead_stake(rules)]), _dead_rank),
        Lesson(Text("The last turn"), joined([last, call if rules.has_calls else ""]), _last_turn),
        Lesson(Text("A hold"), hold, _hold),
        Lesson(Text("A wrong card"), mend, _mend),
    ]
    return [lesson for lesson in found if rules.bets == "all" or lesson.set_up is not _between]


def course(rules: Rules) -> list[Lesson]:
    return [*lessons(rules), Lesson(Text("A full table"), Text("Now all of it at once."), _full_table)]


def drill(lesson: Lesson, rules: Rules, seed: int) -> DrillView:
    turn = _Turn(rules, Random(seed))
    bets = turn.stake(lesson.set_up(turn))
    turn.game.deal(Card(turn.loser), Card(turn.misread or turn.winner))
    questions = list(_about_a_mend(turn, bets) if turn.misread else _about_a_turn(turn, bets))
    return {
        "title": lesson.title,
        "lesson": lesson.words,
        "loser": str(turn.loser),
        "winner": str(turn.winner),
        "dead": [] if turn.deal.over else [str(rank) for rank in sorted(turn.deal.dead_ranks)],
        "stakes": [
            {"spot": str(bet.place.spot), "copper": bet.place.copper, "chips": bet.chips} for bet in bets
        ],
        "questions": questions,
        "cloth": cloth_view(cloth_of(turn.deal, len(turn.deal.turns))),
    }


def _about_a_turn(turn: _Turn, bets: list[Bet]) -> Iterator[QuestionForLearnerView]:
    deal = turn.deal
    if turn.held:
        wrong = [Text("Take the chips on the loser meanwhile"), Text("Draw the next card")]
        why = Text("No chip moves until the table knows both cards, since the winner may make it a split.")
        ask = Text("The screen says that the table is held: it could not read the winner. What do you do?")
        yield {
            **_question(turn, ask, Text("Look at the real card, and tap its rank"), wrong, why),
            "held": True,
        }
    outcomes = {
        outcome.bet.player: outcome
        for outcome in one_for_each_stake(deal.turns[-1].outcomes, deal.handed_back)
    }
    for index in turn.chance.sample(range(len(bets)), len(bets)):
        bet = bets[index]
        outcome = outcomes.get(bet.player) or Outcome(bet, Result.WASH, 0, bet.chips)
        ask = Text("{chips} on {place}: what do you do?", chips=bet.chips, place=place_in_words(bet.place))
        why = joined(_reasons(outcome, deal))
        yield {**_question(turn, ask, to_do(outcome), _slips(outcome, deal), why), "stake": index}


def _about_a_mend(turn: _Turn, bets: list[Bet]) -> Iterator[QuestionForLearnerView]:
    assert turn.misread is not None
    cards = {"wrong": the(turn.misread), "real": the(turn.winner)}
    ask = Text(
        "You have settled the turn with {wrong} as the winner, but the real card is {real}. What first?",
        **cards,
    )
    slips = [Text("Nothing: the screen is always right"), Text("Pay both cards, and deal on")]
    why = Text("The lamps and every later turn depend on the record, so mend it before you draw again.")
    yield _question(turn, ask, Text("Tap Problem, and fix the card"), slips, why)
    paid = {name: player.result for name, player in turn.game.players.items()}
    turn.game.act(do.FixCard(len(turn.deal.cards), Card(turn.winner), settle=True))
    choices = {-1: Text("Get the winnings back"), 0: Text("Nothing changes"), 1: Text("Pay it")}
    reasons = {
        -1: Text("It was paid for {wrong}, which never showed.", **cards),
        0: Text("The loser was right, so this stake was rightly taken."),
        1: Text("The real winner is {real}, and this stake has not been paid.", **cards),
    }
    for index in turn.chance.sample(range(len(bets)), len(bets)):
        bet = bets[index]
        owed = (turn.game.players[bet.player].result - paid[bet.player]) // bet.chips
        ask = Text("{chips} lay on {place}. What changes?", chips=bet.chips, place=place_in_words(bet.place))
        yield {**_question(turn, ask, choices[owed], choices.values(), reasons[owed]), "stake": index}


def _question(turn: _Turn, ask: str, answer: str, others: Iterable[str], why: str) -> QuestionForLearnerView:
    choices = list(dict.fromkeys([*others, answer]))
    turn.chance.shuffle(choices)
    return {
        "stake": None,
        "ask": ask,
        "choices": choices,
        "answer": choices.index(answer),
        "why": why,
        "held": False,
    }


def _slips(outcome: Outcome, deal: Deal) -> list[Text]:
    """What a dealer might do with this stake, rightly or not."""
    chips, stays = outcome.bet.chips, "leave" if deal.rules.stakes_stay and not deal.over else "hand back"
    slips = [(("take", chips),), (("pay", chips), (stays, chips)), (("leave", chips),)]
    if outcome.result is Result.SPLIT:
        half = split_share(chips, replace(deal.rules, split="half"))
        slips += [(("take", taken), (stays, chips - taken)) for taken in (half, chips - half)]
    elif outcome.bet.is_call:
        slips[2] = (("pay", chips * (deal.call_pays or 0)), (stays, chips))
    elif deal.over:
        slips += [(("hand back", chips),)]
    elif deal.dead_ranks:
        slips += [(("pay", chips), ("hand back" if stays == "leave" else "leave", chips))]
    return [steps_in_words(*steps) for steps in slips]


def _reasons(outcome: Outcome, deal: Deal) -> Iterator[Text]:
    (spot, copper), (loser, winner) = outcome.bet.place, deal.ranks_of(len(deal.turns))
    cards, decided = {"loser": the(loser), "winner": the(winner)}, outcome.result in (Result.WON, Result.LOST)
    if outcome.result in (Result.SPLIT, Result.PUSH):
        yield from _on_a_split(deal.rules)
    elif isinstance(spot, Call):
        right = outcome.result is Result.WON
        yield Text("{loser} lost, and {winner} won.", **cards)
        yield (
            Text("The right call pays {odds} to 1.", odds=deal.call_pays)
            if right
            else Text("Every other call loses.")
        )
    elif isinstance(spot, HighCard):
        yield (
            Text("{winner} is higher than {loser}.", **cards)
            if winner > loser
            else Text("{winner} is lower than {loser}.", **cards)
        )
    else:
        yield {
            (True, True): Text("It touches the loser and the winner, so it neither wins nor loses."),
            (True, False): Text("It is on {loser}, which lost.", **cards),
            (False, True): Text("It is on {winner}, which won.", **cards),
            (False, False): Text("It is on neither card of this turn."),
        }[loser in spot.win, winner in spot.win]
    if copper and decided:
        yield Text("The copper turns that round.")
    if outcome.result is not Result.LOST and deal.over:
        yield Text("The deal is over, so the stake goes back.")
    elif outcome.result is not Result.LOST and deal.is_dead(spot):
        yield joined([Text("That was the last card of its rank."), _dead_stake(deal.rules)])


def _on_a_split(rules: Rules) -> Iterator[Text]:
    if rules.split == "all":
        yield Text(
            "Two cards of one rank are a split. Take all of every stake on that rank, coppered or not."
        )
    else:
        yield Text(
            "Two cards of one rank are a split. Take half of every stake on that rank, coppered or not."
        )
        yield (
            Text("An odd chip goes to the player.")
            if rules.odd_chip == "player"
            else Text("An odd chip goes to the bank.")
        )
    yield (
        Text("The same goes for high card.")
        if rules.high_card_pair == "split"
        else Text("Leave high card alone.")
    )


def _dead_stake(rules: Rules) -> Text:
    if rules.dead_bet == "claim":
        return Text("A stake that is left on a dead rank goes to the first other guest who claims it.")
    return Text("Hand back a stake that is left on a dead rank.")
