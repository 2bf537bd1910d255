"""Counting comes before naming: films of rendered stills, with the reader blinded or slow."""

from functools import cache

import cv2
import numpy as np
import pytest

from faro_table.game.cards import Card
from faro_table.vision.recognizer import Reading
from faro_table.vision.tracker import Tracker
from tests.filming import art, photo
from tools.bench.films import UPSETS, Filming, Hampered, Sighted, score, track

LOOKALIKES = [Card.parse(name) for name in ["6H", "6D", "8D", "8S", "8C", "3C", "3S", "AS", "AC", "QC", "QS"]]
UNLIKE = [Card.parse(name) for name in ["6S", "4H", "9C", "2D", "5S"]]


def dim(card):
    return cv2.resize(still(card, "whole"), (128, 96), interpolation=cv2.INTER_AREA) // 5


def bold_and_cut(card):
    """A narrow grey corner, in which the letter runs off the top and the pip off the bottom."""
    grey = cv2.cvtColor(art(str(card)), cv2.COLOR_BGR2GRAY)
    height, width = grey.shape
    corner = cv2.resize(grey[height // 18 : height // 5, width // 40 : width // 6], (77, 187))
    return cv2.cvtColor(corner, cv2.COLOR_GRAY2BGR)


def washed_out(card):
    return cv2.convertScaleAbs(still(card, "corner"), alpha=0.33, beta=165)


def beside_a_lamp(card):
    shaded = still(card, "whole") // 3
    return cv2.copyMakeBorder(shaded, 0, 0, 0, 80, cv2.BORDER_CONSTANT, value=(250, 250, 250))


def without_its_pip(card):
    """Only the letter shows, so two cards of one rank and colour look the same."""
    height, width = (face := art(str(card))).shape[:2]
    corner = cv2.resize(face[: height // 8, : width // 6], (130, 140))
    return cv2.copyMakeBorder(corner, 20, 20, 40, 10, cv2.BORDER_CONSTANT, value=(70, 60, 60))


@cache
def still(card, view):
    """Every corner lies in the very same place, under blue light, behind a dark window."""
    if callable(view):
        return view(card)
    if view == "whole":
        return cv2.resize(photo(str(card), seed=card.rank), (320, 240), interpolation=cv2.INTER_AREA)
    height, width = (face := art(str(card))).shape[:2]
    corner = cv2.resize(face[: height // 3, : 2 * width // 5], (160, 190))
    framed = cv2.copyMakeBorder(corner, 20, 20, 20, 20, cv2.BORDER_CONSTANT, value=(70, 20, 10))
    return (cv2.GaussianBlur(framed, (0, 0), 1.5) * (0.95, 0.85, 0.55)).astype(np.uint8)


class Told:
    """A reader that is never wrong."""

    def read(self, picture, hint=None):
        return Reading(self.cards[self.hampered.still], 1)


def filmed(filming, view, cards=LOOKALIKES, queued=False, **hamper):
    told = Told()
    told.cards, told.hampered = cards, Hampered(told, **hamper)
    frames = filming.frames([still(card, view) for card in cards])
    tally = score(cards, track(frames, filming.fps, told.hampered, queued))
    return {what: count for what, count in tally.items() if count}


def always(still):
    return True


def odd(still):
    return still % 2 == 1


views = pytest.mark.parametrize("view", ["whole", "corner"])


@views
@pytest.mark.parametrize(
    "filming",
    [
        Filming(),
        Filming(fps=10, sliding=0),
        Filming(fps=10, rest=1 / 3, sliding=2, direction="left"),
        Filming(fps=30, rest=1 / 3, sliding=6, direction="up"),
    ],
    ids=["slides", "cuts", "quick and 10 a second", "quick and 30 a second"],
)
def test_a_blind_reader_still_counts_every_card(filming, view):
    assert filmed(filming, view, blind=always) == {"held": 11}


@views
def test_unread_cards_keep_their_places_among_the_read(view):
    assert filmed(Filming(rest=0.4), view, blind=odd) == {"dealt": 6, "held": 5}


@views
@pytest.mark.parametrize("suitless", [always, odd])
def test_a_split_is_dealt_by_rank_alone(view, suitless):
    cards = [Card.parse(name) for name in ["6H", "6S", "6D", "6C", "8S", "8C"]]
    assert filmed(Filming(rest=0.4), view, cards, suitless=suitless) == {"dealt": 6}


@views
@pytest.mark.parametrize("upset", UPSETS)
def test_a_card_that_stays_is_counted_once(view, upset, monkeypatch):
    monkeypatch.setattr("tools.bench.films.UPSETS", {upset: UPSETS[upset]})
    tally = filmed(Filming(fps=10, upsets=1), view, LOOKALIKES[1:5], blind=odd, suitless=always)
    assert tally == {"dealt": 2, "held": 2}


@pytest.mark.parametrize(
    ("rig", "noise"),
    [(dim, 6), (bold_and_cut, 3), (washed_out, 3), (beside_a_lamp, 3)],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_a_poor_picture_loses_no_card(rig, noise):
    assert filmed(Filming(rest=0.5, noise=noise), rig, UNLIKE, blind=odd) == {"dealt": 3, "held": 2}


def test_cards_that_never_lie_still_count_as_time_out_of_sight():
    first, *others, last = (still(card, "whole") for card in UNLIKE)
    tracker = Tracker(Hampered(None))
    frames = [first] * 12 + others * 10 + [last] * 12
    sightings = [each for count, frame in enumerate(frames) for each in tracker.watch(frame, count / 10)]
    assert [bool(each.lost_for) for each in sightings] == [False, True]


def test_no_run_of_quick_unread_cards_is_too_long():
    cards = [*UNLIKE * 12, *LOOKALIKES[::2]]
    assert filmed(Filming(fps=10, rest=0.3, sliding=0), "corner", cards, blind=always) == {"held": 66}


def test_slow_searches_cost_nothing_while_frames_can_wait():
    tally = filmed(Filming(rest=0.4), "corner", queued=True, blind=odd, search_seconds=0.6)
    assert tally == {"dealt": 6, "held": 5}


@pytest.mark.parametrize("search_seconds", [0.15, 0.3, 0.7])
def test_cards_that_pass_while_frames_are_dropped_are_held(search_seconds):
    tally = filmed(Filming(rest=0.4), "corner", blind=odd, search_seconds=search_seconds)
    assert (set(tally) <= {"dealt", "held"}, sum(tally.values())) == (True, 11)


def test_a_card_that_looks_just_like_the_last_is_held_if_that_was_seen_to_slide_off():
    twins = [Card.parse("6H")] * 2
    assert filmed(Filming(), "corner", twins, suitless=always) == {"dealt": 1, "held": 1}


@pytest.mark.parametrize("rest", [0.4, 1.1])
@pytest.mark.parametrize("names", ["6H 6D 9C", "9C 6H 6D", "6H 9C 6D 9S", "6H 6D 9C 9S 2H"])
def test_a_slide_parts_unread_cards_however_alike_they_look(names, rest):
    cards = [Card.parse(name) for name in names.split()]
    assert filmed(Filming(rest=rest), without_its_pip, cards, blind=always) == {"held": len(cards)}


def test_a_clock_that_goes_back_counts_as_time_out_of_sight():
    tracker = Tracker(Hampered(None))
    sightings = [
        sighting
        for card in LOOKALIKES[2:4]
        for frame in range(12)
        for sighting in tracker.watch(still(card, "whole"), frame / 10)
    ]
    assert [bool(each.lost_for) for each in sightings] == [False, True]


def test_the_benchmark_counts_each_kind_of_fault():
    a, b, c, d, e, f = LOOKALIKES[:6]
    sighted = [(0, a, False), (0, a, False), (0, None, False), (2, e, False), (4, e, True)]
    assert score([a, b, c, d, e, f], [Sighted(*each) for each in sighted]) == {
        "dealt": 1,
        "held": 2,
        "needless holds": 1,
        "missed": 2,
        "doubled": 1,
        "wrong": 1,
    }
