"""What goes wrong at a real table. Each fault happens in place of drawing the next card cleanly."""

from collections import Counter
from collections.abc import Callable

from faro_table.game.cards import Card, Rank
from faro_table.sim.readers.faro import FaroTwin
from tools.simulation import players
from tools.simulation.camera import CAMERA, CameraPi
from tools.simulation.chips import Stake, Violation
from tools.simulation.dealer import Dealer
from tools.simulation.equipment import Equipment
from tools.simulation.room import Room

Fault = Callable[[Room, Dealer], None]
FAULTS: list[tuple[Fault, tuple[str, ...]]] = []
"""Each with the protocols that can suffer it. None named means all."""
TAGS = ("faro", "line", "id12", "rdm6300", "parallax", "pn532", "keyboard")
CHATTER = ("Ready", "Hold the card as close as you can", "Battery 87%, 4.1V", "OLED found at 0x3C")
LOOKALIKES = (
    "Scan AS many cards AS you like",
    "AH, a card",
    "Error at 2C",
    "Firmware version 2C",
    "Expected KS",
)


def fault(*protocols: str) -> Callable[[Fault], Fault]:
    def listed(happening: Fault) -> Fault:
        FAULTS.append((happening, protocols))
        return happening

    return listed


def take_card(room: Room) -> Card:
    room.follow_lists()
    room.drawn.append(card := room.deck[len(room.drawn)])
    room.say(f"draws {card}, card {len(room.drawn)}")
    room.pi.uncover(card)
    return card


def draw_cleanly(room: Room, dealer: Dealer) -> None:
    """A card that the record says cannot be in the box gives any earlier fault away."""
    record, card = room.record, take_card(room)
    live = room.screen.phase != "over" and not room.pi.disk_full
    room.pi.reported.discard(card)
    room.pi.sweep(card)
    was_read = live and card in room.pi.reported
    fifth = [other and other.rank for other in record].count(card.rank) == 4 and card not in record
    if fifth and was_read and len(record) < len(room.drawn) and not room.asked:
        raise Violation(f"A fifth {card.rank} was read, and nobody is told")
    first_loser = record == (None,) and len(room.drawn) == 2 and room.drawn[0] not in room.pi.reported
    if first_loser and was_read and room.screen.bets_open:
        raise Violation("The loser after a burnt soda was read, and the bets are still open")


def draw_some(room: Room, dealer: Dealer, most: int) -> None:
    """While something is broken. He enters the cards by hand at once, or later, or never."""
    habit = room.chance.choice(["at once", "later", "never"])
    for _ in range(min(room.chance.randint(1, most), 51 - len(room.drawn))):
        draw_cleanly(room, dealer)
        room.pi.wait(room.chance.choice([0.3, 1.5, 3.5]))
        dealer.look()
        if habit == "at once":
            dealer.enter_missing_cards()
        if room.chance.random() < 0.15:
            _restart(room)
    if habit == "later":
        dealer.enter_missing_cards()


def _restart(room: Room) -> None:
    reboot = room.chance.random() < 0.3
    room.say("the Pi reboots" if reboot else "the table restarts")
    room.pi.restart(reboot=reboot)


def _reader(room: Room) -> Equipment:
    assert isinstance(room.pi, Equipment)
    return room.pi


def _twin(room: Room) -> FaroTwin:
    twin = _reader(room).twin
    assert isinstance(twin, FaroTwin)
    return twin


def _camera(room: Room) -> CameraPi:
    assert isinstance(room.pi, CameraPi)
    return room.pi


# Tags


@fault(*TAGS)
def lingers(room: Room, dealer: Dealer) -> None:
    room.pi.present(take_card(room))
    room.pi.wait(room.chance.uniform(0.3, 2))
    dealer.look()
    if room.chance.random() < 0.3:
        _restart(room)
    room.pi.wait(0.6)
    room.pi.remove()


@fault(*TAGS)
def returns(room: Room, dealer: Dealer) -> None:
    if room.drawn:
        card = room.chance.choice(room.drawn[-room.chance.choice([1, 3, 52]) :] + room.drawn[:1])
        if card not in room.pi.reported or Card(card.rank) in room.record or room.record[:1] == (None,):
            room.excuse("a tag that fits a card entered by hand")
        room.pi.sweep(card)


@fault(*TAGS)
def comes_early(room: Room, dealer: Dealer) -> None:
    """The next card is read while still in the shoe. It may be undone, and it stays until it is drawn."""
    room.pi.present(card := room.deck[len(room.drawn)])
    room.pi.wait(0.6)
    dealer.look()
    mistaken = len(room.record) == len(room.drawn) and {Card(card.rank), None} & set(room.record)
    if len(room.record) > len(room.drawn) and room.chance.random() < 0.7:
        dealer.tap("undo")
        room.pi.wait(1.1)
        dealer.look()
    take_card(room)
    if mistaken:
        room.excuse("a tag that fits a card entered by hand")
    room.pi.remove()
    if room.chance.random() < 0.5:
        dealer.enter_missing_cards()
    elif len(room.record) < len(room.drawn):
        room.pi.wait(1.6)
        draw_cleanly(room, dealer)


@fault(*TAGS)
def comes_out_of_order(room: Room, dealer: Dealer) -> None:
    if len(room.drawn) < 50:
        room.excuse("a later card read first")
        room.pi.sweep(room.deck[len(room.drawn) + 1])
        dealer.look()
        alone = len(room.excuses) == 1
        room.pi.wait(1.6)
        draw_cleanly(room, dealer)
        room.pi.wait(1.6)
        if alone:
            room.excuses.clear()
        draw_cleanly(room, dealer)


@fault(*TAGS)
def passes_unseen(room: Room, dealer: Dealer) -> None:
    take_card(room)
    if room.chance.random() < 0.8:
        dealer.enter_missing_cards()
    else:
        room.excuse("a card that leaves no trace")


@fault("line", "rdm6300", "id12")
def garbled(room: Room, dealer: Dealer) -> None:
    _reader(room).sweep_garbled(take_card(room))
    _draws_on(room, dealer)


@fault("line")
def chatters(room: Room, dealer: Dealer) -> None:
    """Between two cards, the reader prints a line that is no card. It may have a card's name in it."""
    line, record, asked = room.chance.choice(CHATTER + LOOKALIKES), room.record, room.asked
    room.say(f"the reader prints {line}")
    _reader(room).send(f"{line}\r\n".encode())
    if room.record != record or (line in CHATTER and room.asked and not asked):
        raise Violation(f"Chatter was taken for a card: {line}")


@fault("faro")
def blurred(room: Room, dealer: Dealer) -> None:
    card = take_card(room)
    _reader(room).send(_twin(room).blur(room.pi.now))
    if room.chance.random() < 0.5:
        room.pi.sweep(card)
    _draws_on(room, dealer)


@fault("faro")
def two_at_once(room: Room, dealer: Dealer) -> None:
    pair = [take_card(room), take_card(room)]
    _reader(room).answers_lost = room.chance.random() < 0.3
    _reader(room).send(_twin(room).two_tags(room.pi.now))
    if _reader(room).answers_lost:  # killed between storing the hold and acknowledging it
        room.pi.restart(reboot=False)
        _reader(room).answers_lost = False
        room.pi.wait(0.3)
        if room.screen.hold and room.screen.hold["behind"]:
            raise Violation("One doubt holds the table twice")
    for card in pair if room.chance.random() < 0.3 else ():
        room.pi.sweep(card)
    _draws_on(room, dealer)


def _draws_on(room: Room, dealer: Dealer) -> None:
    """He may draw up to three more cards before he attends to a question."""
    for _ in range(min(room.chance.choice([0, 0, 1, 3]), 51 - len(room.drawn))):
        dealer.move_chips()
        room.pi.wait(0.5)
        draw_cleanly(room, dealer)


# The camera


@fault(CAMERA)
def unreadable(room: Room, dealer: Dealer) -> None:
    """Up to three cards running get no answer. The last may be read after all, too late."""
    camera = _camera(room)
    for _ in range(min(room.chance.randint(1, 3), 51 - len(room.drawn))):
        camera.unreadable.add(take_card(room))
        camera.wait(room.chance.choice([0.4, 1.2]))
    camera.wait(1.2)
    if room.chance.random() < 0.3:
        camera.unreadable.clear()
        camera.wait(1.2)
    _draws_on(room, dealer)


@fault(CAMERA)
def suit_comes_and_goes(room: Room, dealer: Dealer) -> None:
    """A card that stays is touched, and is then read with its suit where it had none, or without."""
    camera, before = _camera(room), (room.record, room.asked)
    if room.drawn:
        camera.suitless ^= {room.drawn[-1]}
        camera.disturb(room.chance.choice(["hand", "nudge"]), room.chance.choice([0.3, 1.5]))
        camera.wait(1.2)
        if len(before[0]) == len(room.drawn) and (room.record, room.asked) != before:
            raise Violation("A card that has not moved is counted again")


@fault(CAMERA)
def frames_lost(room: Room, dealer: Dealer) -> None:
    """The Pi is too busy to take any frame, or the box is covered, while up to three cards are drawn."""
    camera, covered = _camera(room), room.chance.random() < 0.3
    for _ in range(min(room.chance.randint(1, 3), 51 - len(room.drawn))):
        take_card(room)
        if covered:
            camera.disturb("cover", 2.2)
        else:
            camera.now += 0.4
    camera.wait(0.5)
    _draws_on(room, dealer)


@fault(CAMERA)
def two_cards_in_view(room: Room, dealer: Dealer) -> None:
    """Two cards come off together. The camera sees the second in the box, and the first beside it."""
    camera = _camera(room)
    if 0 < len(room.drawn) < 49:
        camera.beside = take_card(room)
        take_card(room)
        camera.disturb("crowded", room.chance.choice([1.2, 2.5]))
        camera.wait(1.2)
        _draws_on(room, dealer)


@fault(CAMERA)
def picture_too_poor(room: Room, dealer: Dealer) -> None:
    """The lamp fails while up to three cards are drawn."""
    camera = _camera(room)
    camera.disturb("gloom", 0.5)
    for _ in range(min(room.chance.randint(1, 3), 51 - len(room.drawn))):
        take_card(room)
        camera.disturb("gloom", 0.5)
    camera.wait(1.2)
    _draws_on(room, dealer)


# The link


@fault()
def unplugged(room: Room, dealer: Dealer) -> None:
    room.pi.unplug()
    draw_some(room, dealer, 5)
    room.pi.plug_in()


@fault("faro", "pn532")
def wire_cut(room: Room, dealer: Dealer) -> None:
    room.pi.wire_cut = True
    draw_some(room, dealer, room.chance.choice([2, 5, 5, 20]))
    room.pi.wait(1)
    room.pi.wire_cut = False
    room.pi.wait(0.3)
    room.pi.wait(1.1)


@fault("faro")
def bet_on_a_seen_card(room: Room, dealer: Dealer) -> None:
    """A player acts on a loser, or on a whole turn, whose reads are delayed for a moment or for long."""
    pi, chance = room.pi, room.chance
    in_step = len(room.record) == len(room.drawn) and room.screen.phase == "loser" and not room.excuses
    in_step &= len(room.drawn) > 1 and not room.asked
    pi.wire_cut = True
    for _ in range(min(chance.randint(1, 2), 51 - len(room.drawn))):
        draw_cleanly(room, dealer)
    stakes, barred, record = +room.screen.chips.stakes, room.screen.barred, room.record
    bet = sum(players.play(room) for _ in range(chance.choice([1, 1, 3])))
    changed = (stakes, barred) != (+room.screen.chips.stakes, room.screen.barred)
    pi.wait(chance.choice([0.01, 0.4, 2.5]))
    pi.wire_cut = False
    pi.wait(0.3)
    if not (in_step and bet and changed):
        return
    if not room.screen.hold or room.record != record:
        raise Violation("A bet came after its cards, and the table is not held")
    alone = room.screen.hold["confirm"] and not room.screen.hold["behind"]
    if alone and dealer.tap("dismiss") and (stakes, barred) != _without_claims(room, stakes, barred):
        raise Violation(
            f"Late bets were refused, and the layout has {room.screen.chips.stakes}, not {stakes}"
        )


def _without_claims(
    room: Room, stakes: Counter[Stake], barred: set[Stake]
) -> tuple[Counter[Stake], set[Stake]]:
    """The layout now, with any dead bet put back that has been claimed since it had these stakes."""
    claimed = Counter({stake: chips for stake, chips in stakes.items() if room.screen.is_dead(stake)})
    return room.screen.chips.stakes | claimed, room.screen.barred | (barred & set(claimed))


@fault("faro")
def shoe_in_trouble(room: Room, dealer: Dealer) -> None:
    twin, pi = _twin(room), _reader(room)
    if room.chance.random() < 0.3:
        pi.send(twin.lose_chip(pi.now))
        draw_some(room, dealer, 3)
        pi.send(twin.mend_chip(pi.now))
    else:
        trouble = [twin.reset, twin.stall, twin.corrupt_next_report, twin.drop_next_acknowledgement]
        pi.send(room.chance.choice(trouble)(pi.now))
        draw_cleanly(room, dealer)
        pi.wait(0.3)


@fault()
def taps_and_passes(room: Room, dealer: Dealer) -> None:
    """He enters a card by hand, and the shoe reads it too, sooner or later."""
    card = take_card(room)
    dealer.enter_missing_cards()
    room.pi.wait(room.chance.choice([0.1, 1.5, 4]))
    room.pi.sweep(card)


# The Pi


@fault()
def restarts(room: Room, dealer: Dealer) -> None:
    if room.chance.random() < 0.5:
        take_card(room)  # while nothing is listening
    _restart(room)
    _draws_on(room, dealer)


@fault()
def disk_full(room: Room, dealer: Dealer) -> None:
    room.pi.fill_disk(True)
    players.play(room)
    draw_some(room, dealer, 5)
    room.pi.fill_disk(False)
    room.pi.wait(0.3)


# The dealer


@fault()
def undoes(room: Room, dealer: Dealer) -> None:
    for _ in range(min(room.chance.randint(1, 5), len(room.drawn))):
        if room.record and dealer.tap("undo"):
            room.excuse("the dealer's own change")
    dealer.check_piles()


@fault()
def slips_before_paying(room: Room, dealer: Dealer) -> None:
    """With a turn's chips still to move, he taps New deal, Void or a rank, and then takes it back."""
    draw_cleanly(room, dealer)
    if room.asked or room.screen.phase not in ("loser", "over") or len(room.record) != len(room.drawn):
        return
    before, undos = room.screen.to_move, 1
    slip = "new" if room.screen.phase == "over" else room.chance.choice(["void", "deal 7"])
    if slip == "deal 7" and all(card.rank is not Rank.SEVEN for card in room.deck[len(room.drawn) : -1]):
        room.soda_is_secret = False  # If the soda is the last seven, a fifth must be refused.
    if not room.order(slip):
        return
    if not room.record and room.pi.protocol in TAGS and room.chance.random() < 0.5:
        room.pi.wait(0.1)
        room.pi.sweep(room.deck[-1])  # The old hock passes the reader.
        undos += len(room.record)
    for _ in range(undos):
        if not room.order("undo"):
            raise Violation("A slip cannot be undone")
    if not room.asked and {action.seq for action in before} - {action.seq for action in room.screen.to_move}:
        raise Violation("A slip and its undo lost a list of chips")


@fault()
def corrects_wrongly(room: Room, dealer: Dealer) -> None:
    if len(room.record) > 2:
        at, rank = room.chance.randint(2, len(room.record) - 1), room.chance.choice("A23456789TJQK")
        line = room.chance.choice([f"fix {at} {rank}", f"insert {at} {rank}", f"remove {at}", f"swap {at}"])
        done = dealer.tap(line + room.chance.choice(["", " settle"]))
        room.excuse("the dealer's own change")
        if done and room.chance.random() < 0.3:
            dealer.tap("undo")
            room.excuse("the dealer's own change")
        dealer.check_piles()


@fault()
def voids_and_undoes(room: Room, dealer: Dealer) -> None:
    if room.pi.protocol == "faro" and room.chance.random() < 0.5:
        take_card(room), take_card(room)
        _reader(room).send(_twin(room).two_tags(room.pi.now))
    if dealer.tap("void"):
        begun = room.chance.random() < 0.3 and dealer.tap("new")
        if not begun and room.chance.random() < 0.3 and len(room.drawn) < 51:
            draw_cleanly(room, dealer)
        if room.chance.random() < 0.2:
            _restart(room)
        for _ in range(1 + begun):
            if not dealer.tap("undo"):
                raise Violation("A void or a New deal cannot be undone")
    dealer.look()
    if len(room.record) < min(len(room.drawn), 51) and not room.excuses:
        raise Violation("Cards were lost in a void and its undo")
