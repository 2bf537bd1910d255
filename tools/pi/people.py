"""The dealer's tablet and a guest's phone. Both are `curl`, run on the emulated Pi."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from shlex import quote
from typing import Any

from faro_table import MockShoe
from faro_table.appliance import places
from tools.pi.card import SHARE
from tools.pi.machine import Failed, Pi, wait_for

CURL = "curl --silent --show-error --fail-with-body --max-time 120"
RECORD = ("deal", "turn", "phase", "cards", "bank")


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Failed(f"{what}: expected {wanted!r}, found {found!r}")


def expect_words(text: str, *words: str) -> None:
    if missing := [each for each in words if each not in text]:
        raise Failed(f"Expected {missing} in:\n{text}")


@dataclass(frozen=True)
class Dealer:
    pi: Pi

    @classmethod
    def log_in(cls, pi: Pi, pin: str | None = None) -> "Dealer":
        dealer = cls(pi)
        wait_for("the table to answer", lambda: dealer.get("state"))
        dealer.post("login", pin=pin or pi.run(f"cat {places.DATA}/pin"))
        # A tablet has its own clock. curl has the Pi's, so it must not let the cookie expire by that.
        pi.run(r"sed -Ei 's/\t[0-9]{10}\t/\t0\t/' /run/jar")
        return dealer

    def get(self, route: str) -> Any:
        return self._call(route, "")

    def post(self, route: str, **body: object) -> Any:
        return self._call(route, f"--cookie-jar /run/jar --json {quote(json.dumps(body))}")

    def do(self, action: str, **keys: object) -> Any:
        return self.post("commands", id=secrets.token_hex(8), type=action, **keys)

    def record(self) -> dict[str, object]:
        """What every release says of the cards and the chips."""
        state = self.get("state")
        chips = {each["name"]: (each["rack"], each["staked"]) for each in state["players"]}
        return {key: state[key] for key in RECORD} | {"chips": chips}

    def end_deal(self) -> None:
        if self.get("state").get("dealing"):  # the first release does not say
            self.do("void")

    def use_shoe(self, **sections: object) -> None:
        self.end_deal()
        self.post("settings", **sections)

    def begin_deal(self, seed: int) -> list[str]:
        """Gives the cards that are in the box."""
        self.end_deal()
        self.do("new")
        return [str(card) for card in MockShoe(seed)]

    def enter(self, cards: Sequence[str]) -> None:
        for card in cards:
            self.do("deal", card=card)

    def wait_for_shoe(self, *, ok: bool) -> None:
        def health() -> bool:
            shoe = self.get("dealer/state")["desk"]["devices"]["shoe"]
            expect(f"The shoe ({shoe['message']}) is well", shoe["ok"], ok)
            return True

        wait_for("the shoe", health)

    def wait_for_cards(self, cards: Sequence[str]) -> None:
        def on_record() -> bool:
            expect("The cards on record", self.get("state")["cards"], list(cards))
            return True

        wait_for("the cards", on_record)

    def _call(self, route: str, options: str) -> Any:
        return json.loads(self.pi.run(f"{CURL} --cookie /run/jar {options} 127.0.0.1:8000/api/{route}"))


@dataclass(frozen=True)
class Phone:
    pi: Pi

    @classmethod
    def join(cls, pi: Pi) -> "Phone":
        """With the name and the password that are on the table card."""
        wifi = json.loads(pi.run(f"cat {places.HOTSPOT}"))
        pi.run(f"{SHARE}/guest/phone {quote(wifi['name'])} {quote(wifi['password'])}")
        return cls(pi)

    def run(self, command: str) -> str:
        return self.pi.run(f"ip netns exec phone {command}")

    def open(self, url: str) -> tuple[int, str]:
        body, _, status = self.run(f"{CURL} --write-out '\\n%{{http_code}}' {url}").rpartition("\n")
        return int(status), body
