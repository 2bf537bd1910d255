"""The dealer's tablet, which is this computer, and a guest's phone, which is a second radio in the Pi."""

import json
import re
import secrets
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from http.client import HTTPException
from shlex import quote
from typing import Any
from urllib.error import HTTPError
from urllib.request import (
    HTTPCookieProcessor,
    HTTPSHandler,
    ProxyHandler,
    Request,
    build_opener,
)

from faro_table import MockShoe
from faro_table.appliance import places
from tools.pi.card import SHARE
from tools.pi.machine import PATIENCE_SECONDS, Failed, Pi, wait_for

CURL = "curl --silent --show-error --fail-with-body --max-time 120"
RECORD = ("deal", "turn", "phase", "cards", "bank")


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Failed(f"{what}: expected {wanted!r}, found {found!r}")


def expect_words(text: str, *words: str) -> None:
    if missing := [word for word in words if word not in text]:
        raise Failed(f"Expected {missing} in:\n{text}")


def on_the_card(pi: Pi, pattern: str) -> str:
    """What the owner reads in the note on the SD card."""
    note = pi.boot_partition().read(places.PIN_NOTE.name).decode()
    if found := re.search(pattern, note):
        return found[1].strip()
    raise Failed(f"Expected {pattern!r} in:\n{note}")


def first_pin(pi: Pi) -> str:
    return on_the_card(pi, r"PIN is (\d+)")


class Dealer:
    def __init__(self, pi: Pi, scheme: str = "https") -> None:
        self._url = f"{scheme}://127.0.0.1:{pi.web_port}"
        past_the_warning = ssl.create_default_context()  # The table makes its own certificate.
        past_the_warning.check_hostname, past_the_warning.verify_mode = False, ssl.CERT_NONE
        handlers = ProxyHandler({}), HTTPCookieProcessor(), HTTPSHandler(context=past_the_warning)
        self._browser = build_opener(*handlers)

    @classmethod
    def log_in(cls, pi: Pi, pin: str | None = None, scheme: str = "https") -> "Dealer":
        dealer = cls(pi, scheme)
        wait_for("the table to answer", lambda: dealer.get("state"), PATIENCE_SECONDS)
        dealer.post("login", pin=pin or first_pin(pi))
        return dealer

    def open(self, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
        request = Request(self._url + path, body, {} if body is None else {"Content-Type": kind})
        try:
            with self._browser.open(request, timeout=PATIENCE_SECONDS / 5) as answer:
                return bytes(answer.read())
        except HTTPError as error:
            raise Failed(f"{path} answered {error.code}: {error.read().decode()}") from None
        except HTTPException as error:
            raise Failed(f"{path} was cut off: {error!r}") from None

    def get(self, route: str) -> Any:
        return json.loads(self.open(f"/api/{route}"))

    def post(self, route: str, **body: object) -> Any:
        return json.loads(self.open(f"/api/{route}", json.dumps(body).encode()))

    def ask_pi(self, route: str, until: str = "done", **body: object) -> Any:
        """Ask for a change that root makes, and wait for its outcome. The table may restart meanwhile."""
        request = self.post(route, **body)["request"]

        def outcome() -> Any:
            status = self.get("upkeep")
            return status["request"] == request and status["stage"] != "working" and status

        status = wait_for(f"the end of {route}", outcome, PATIENCE_SECONDS * 2)
        expect(f"{route} ({status['message']})", status["stage"], until)
        return status

    def do(self, action: str, **keys: object) -> Any:
        return self.post("commands", id=secrets.token_hex(8), type=action, **keys)

    def record(self) -> dict[str, object]:
        """What every release says of the cards and the chips."""
        state = self.get("state")
        chips = {player["name"]: (player["rack"], player["staked"]) for player in state["players"]}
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
            shoe = self.get("dealer/state")["desk"]["devices"].get("shoe", {})  # A new one says nothing yet.
            expect(f"The shoe ({shoe.get('message')}) is well", shoe.get("ok"), ok)
            return True

        wait_for("the shoe", health)

    def wait_for_cards(self, cards: Sequence[str]) -> None:
        def on_record() -> bool:
            expect("The cards on record", self.get("state")["cards"], list(cards))
            return True

        wait_for("the cards", on_record)


@dataclass(frozen=True)
class Phone:
    pi: Pi

    @classmethod
    def join(cls, pi: Pi) -> "Phone":
        """With the name and the password that are on the SD card."""
        name, password = (on_the_card(pi, f"Wi-Fi {word}:(.+)") for word in ("name", "password"))
        pi.run(f"{SHARE}/guest/phone {quote(name)} {quote(password)}")
        return cls(pi)

    def run(self, command: str) -> str:
        return self.pi.run(f"ip netns exec phone {command}")

    def open(self, url: str) -> tuple[int, str]:
        body, _, status = self.run(f"{CURL} --write-out '\\n%{{http_code}}' {url}").rpartition("\n")
        return int(status), body
