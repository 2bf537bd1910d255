"""The cashier's and the organiser's bodies of `POST /api/commands`."""

from typing import Literal

from pydantic import Field

from faro_table.game.branding import check_part
from faro_table.game.commands import check_name, check_words
from faro_table.game.guests import commands as do
from faro_table.web.routes import Body


class CommandBody(Body):
    id: str = Field(min_length=1, max_length=128, description="Yours to choose. A repeat does nothing.")
    seen: int | None = Field(
        default=None, description="The `seq` last shown. Refused if a card has shown since."
    )


class _ForGuest(CommandBody):
    guest: str = Field(description="A name or a guest number.", examples=["Ann", "17"])

    @property
    def name(self) -> str:
        return check_name(self.guest)


class Count(_ForGuest):
    type: Literal["count"]
    chips: int

    def order(self) -> do.CashierCommand:
        return do.Count(self.name, self.chips)


class TakeBack(_ForGuest):
    type: Literal["uncount", "unmerge"]

    def order(self) -> do.CashierCommand:
        return do.Count(self.name, None) if self.type == "uncount" else do.Unmerge(self.name)


class HandTickets(_ForGuest):
    type: Literal["tickets"]
    handed: int = Field(description="In all, not this time.")

    def order(self) -> do.CashierCommand:
        return do.HandTickets(self.name, self.handed)


class Merge(_ForGuest):
    type: Literal["merge"]
    into: str

    def order(self) -> do.CashierCommand:
        return do.Merge(self.name, check_name(self.into))


class SetRate(CommandBody):
    type: Literal["rate"]
    chips_per_ticket: int = Field(description="0 for no tickets.")
    starting_chips: int = 0

    def order(self) -> do.CashierCommand:
        return do.SetRate(self.chips_per_ticket, self.starting_chips)


class NameEvent(CommandBody):
    type: Literal["name"]
    name: str

    def order(self) -> do.CashierCommand:
        return do.NameEvening(check_name(self.name))


class SetFace(CommandBody):
    type: Literal["logo", "accent", "thanks"]
    value: str = Field(description="Empty to take it away.", examples=["#1e90ff"])

    def order(self) -> do.CashierCommand:
        part = do.FacePart(self.type)
        return do.SetFace(part, check_part(part, self.value))


class ShowPrizes(CommandBody):
    type: Literal["prizes"]
    shown: bool = True

    def order(self) -> do.CashierCommand:
        return do.ShowPrizes(self.shown)


class CloseRaffle(CommandBody):
    type: Literal["raffle"]

    def order(self) -> do.CashierCommand:
        return do.CloseRaffle()


class DrawWinner(CommandBody):
    type: Literal["draw", "redraw"]
    words: str = Field(examples=["QS 7H 2C"])

    def order(self) -> do.CashierCommand:
        return do.DrawWinner(check_words(self.words), again=self.type == "redraw")


CashierRequest = (
    Count
    | TakeBack
    | HandTickets
    | Merge
    | SetRate
    | NameEvent
    | SetFace
    | ShowPrizes
    | CloseRaffle
    | DrawWinner
)
