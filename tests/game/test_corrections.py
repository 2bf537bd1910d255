import pytest

from tests.game.games import chips, deal_until_left, dealing, refusal


def cards(game):
    return " ".join(map(str, game.state.deal.cards))


def test_a_missed_card_swaps_every_later_loser_and_winner(game):
    game.play("bet Ann 10 9\ndeal 9S 2D\nbet Bo 5 K\ndeal KS 4D\nbet Bo 1 7")
    game.play("insert 2 QS settle")
    assert (cards(game), game.phase) == ("3H QS 9S 2D KS 4D", "winner")
    assert (chips(game), chips(game, "Bo"), game.bank) == ((110, 0), (104, 1), -15)


def test_the_record_alone_can_be_fixed(game):
    game.play("bet Ann 10 9\ndeal 6S KD\nfix 2 9S")
    assert (game.tab["9"], game.tab["6"], chips(game)) == ("L", "", (90, 10))


def test_a_difference_left_unsettled_is_not_dragged_into_another_correction(game):
    game.play("bet Ann 10 9\ndeal 6S KD 2C 4C\nfix 2 9S\nfix 4 2D settle")
    assert game.bank == 0
    game.play("fix 2 9S settle")
    assert game.bank == 10


def test_fixing_back_pays_nothing_that_was_never_taken(game):
    game.play("bet Ann 10 9\ndeal 6S KD\nfix 2 9S\nfix 2 6S settle")
    assert game.bank == 0


def test_a_rack_can_come_to_owe(game):
    game.play("bet Ann 100 9\ndeal 6S KD\ntake Ann 9\nbet Ann 100 4\nfix 2 9S settle")
    assert chips(game) == (-100, 100)
    assert refusal(game, "bet Ann 1 4").code == "short_of_chips"


@pytest.mark.parametrize(
    ("script", "ends_with"),
    [
        ("deal 8S QS 9D KS; fix 2 9S settle", (90, 0)),
        ("deal 9S; insert 3 QD settle", (90, 0)),
        ("deal 8S QS; fix 2 9S settle", (90, 0)),
        ("deal 8S 9D; fix 2 9S settle", (90, 5)),
        ("deal 8S QS; bet Ann 4 9; deal KS 9D; fix 2 9S settle", (90, 4)),
        ("deal 8S QS; take Ann 9; bet Ann 10 9; deal 9D KS; fix 2 9S settle", (80, 0)),
        ("deal 8S QS; move Ann 9 K; deal KS 2D; fix 2 9S settle", (90, 0)),
        ("deal 8S 9D; reduce Ann 7 9; deal 9C KS; fix 2 9S settle", (92, 0)),
        ("deal 8S QS; bar Ann 9; deal 2C 4C; fix 2 9S settle", (90, 0)),
        ("deal 9S QS KS 9D; fix 2 8S settle", (100, 0)),
        ("deal 9S QS; bet Ann 4 9; deal KS 9D; fix 2 8S settle", (100, 4)),
        ("deal 8S QS 9D KS; fix 2 9S settle; fix 2 8S settle", (90, 0)),
        ("deal 9S QS; remove 2 settle", (100, 0)),
        ("deal 9S; void; insert 3 QD settle", (90, 0)),
        ("deal 2C 9S; remove 3; insert 3 9S settle", (100, 10)),
        ("deal 9S QS; swap 2 settle", (110, 0)),
    ],
)
def test_no_chip_is_lost_twice_and_none_is_presumed_to_have_stayed(game, script, ends_with):
    game.play(f"bet Ann 10 9; {script}".replace(";", "\n"))
    assert chips(game) == ends_with


@pytest.mark.parametrize(
    ("fix", "ann", "bo"),
    [("fix 2 3C settle", 90, 100), ("fix 2 5H settle", 90, 110), ("fix 7 5H settle", 100, 100)],
    ids=["it had lost", "it was dead", "it was alive"],
)
def test_a_claim_is_settled_again(fix, ann, bo):
    game = dealing("parlour")
    game.play("bet Ann 10 3\ndeal 2C 4C\nbar Ann 3\ndeal 3S 3D 6C 3\nclaim Bo Ann 3")
    if "3C" in fix:
        game.play("fix 7 5H\nfix 6 6D settle")
    for _ in range(2):
        game.play(fix)
        assert (chips(game), chips(game, "Bo")) == ((ann, 0), (bo, 0))


def test_the_last_cards_of_two_ranks_can_be_swapped(game):
    game.play("deal 7 7 7 8 8 8\nbet Ann 10 7\ndeal 8 7\nswap 8 settle")
    assert (game.tab["7"], game.tab["8"], chips(game)) == ("LWLL", "WLWW", (90, 0))


def test_removing_a_card_reopens_its_turn(game):
    game.play("bet Ann 10 9\ndeal 2C 9S\nremove 3 settle")
    assert (game.phase, chips(game), game.state.deal.turns) == ("winner", (90, 10), ())
    game.deal("9D")
    assert chips(game) == (100, 10)


def test_a_turn_that_an_insert_completes_is_settled_on_the_locked_bets(game):
    game.play("bet Ann 10 9\ndeal 9S\ninsert 2 2C settle")
    assert (game.phase, chips(game)) == ("loser", (100, 10))


def test_an_insert_can_finish_the_deal(game):
    deal_until_left(game, "KS", "2D", "5S")
    game.play("bet Ann 10 5\ncall Bo 10 K 2\ndeal 2D\ninsert 50 KS settle")
    assert (game.phase, chips(game), chips(game, "Bo")) == ("over", (100, 0), (140, 0))


def test_a_player_who_has_left_is_seated_again_for_the_difference(game):
    game.play("bet Ann 10 9\ndeal 6S KD\ncashout Ann\nfix 3 9D settle")
    assert chips(game) == (10, 0)


@pytest.mark.parametrize(
    ("action", "code"),
    [
        ("fix 0 2C", "no_such_card"),
        ("fix 4 2C", "no_such_card"),
        ("insert 5 2C", "no_such_card"),
        ("remove 4", "no_such_card"),
        ("swap 0", "no_such_card"),
        ("swap 3", "no_such_card"),
        ("fix 2 KD", "card_dealt"),
        ("insert 1 6S", "card_dealt"),
    ],
)
def test_corrections_that_cannot_be(game, action, code):
    game.deal("6S", "KD")
    assert refusal(game, action).code == code


def test_undo_walks_back_through_the_whole_deal():
    game = dealing()
    states = [game.state]
    for action in ["bet Ann 10 9", "deal QS", "deal 9D", "fix 3 8D settle", "cashout Bo", "void"]:
        game.play(action)
        states.append(game.state)
    for state in reversed(states[:-1]):
        game.undo()
        assert game.state == state
    game.undo()
    assert game.phase == "soda"
    game.undo()
    assert game.phase == "waiting"


@pytest.mark.parametrize("ending", ["deal 5C", "insert 3 5C settle"])
def test_a_reopened_turn_remembers_the_bets_that_stood_on_it(game, ending):
    game.play(f"bet Ann 10 9\ndeal 9S KD\nremove 3 settle\n{ending}")
    assert (chips(game), game.bank) == ((90, 0), 10)


def test_a_call_is_paid_on_a_reopened_last_turn(game):
    deal_until_left(game, "KS", "2D", "5S")
    game.play("call Ann 5 K 2\ndeal KS 5S\nremove 51 settle\ndeal 2D")
    assert (game.phase, chips(game)) == ("over", (120, 0))


def test_an_endless_deal_keeps_a_bounded_memory(game, monkeypatch):
    monkeypatch.setattr("faro_table.game.apply.UNDO_DEPTH", 3)
    game.play("buyin Ann 1\n" * 12 + "undo\n" * 4)
    assert (chips(game), refusal(game, "undo").code) == ((108, 0), "nothing_to_undo")
