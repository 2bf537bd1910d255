"""The readers that only talk: barcode scanners and the 125 kHz modules."""

from abc import abstractmethod

from faro_table.shoe.protocols.em4100 import checksum
from faro_table.shoe.protocols.keys import EV_KEY, KEYMAPS, RECORD, SAME_EVERYWHERE, TYPING_KEYS
from faro_table.sim.readers.twin import Twin


class Talker(Twin):
    interval: float | None = None
    """How often it repeats a code that stays in the field."""

    _frame = b""

    @abstractmethod
    def frame(self, code: str) -> bytes: ...

    def present(self, code: str, now: float) -> bytes:
        self._frame = self.frame(code)
        return self.tick(now)

    def remove(self, now: float) -> bytes:
        self.deadline = None
        return b""

    def power_on(self, now: float) -> bytes:
        return self.remove(now)

    def tick(self, now: float) -> bytes:
        self.deadline = None if self.interval is None else now + self.interval
        return self._frame


class LineTwin(Talker):
    """A scanner or a sketch. `wording` puts words round each code, as in `Karte {} gelesen`."""

    def __init__(
        self, prefix: bytes = b"", ending: bytes = b"\r\n", interval: float | None = None, wording: str = "{}"
    ) -> None:
        self.prefix, self.ending, self.interval, self.wording = prefix, ending, interval, wording

    def frame(self, code: str) -> bytes:
        return self.prefix + self.wording.format(code).encode() + self.ending


class KeyboardTwin(Talker):
    """A reader that types, as evdev records. It types control characters other than Enter with Ctrl.

    `style` is "shift" for ordinary typing, "caps" for capitals by Caps Lock, "keypad" for digits on the
    keypad, or "alt" for each character as Alt and its number.
    """

    def __init__(self, keymap: str = "us", style: str = "shift", ending: str = "\r") -> None:
        self.keymap, self.style, self.ending = keymap, style, ending

    def frame(self, code: str) -> bytes:
        caps_lock = _stroke(58) * (self.style == "caps")
        return caps_lock + b"".join(map(self._type, code + self.ending)) + caps_lock

    def _type(self, character: str) -> bytes:
        keypad = {typed: key for key, typed in SAME_EVERYWHERE.items()}
        if self.style == "alt":
            return _stroke(56, b"".join(_stroke(keypad[digit]) for digit in f"{ord(character):03}"))
        if character in "\r " or (self.style == "keypad" and character.isdigit()):
            return _stroke(keypad[character])
        if character < " ":
            return _stroke(29, _stroke(27) if character == "\x1d" else self._type(chr(ord(character) + 96)))
        character = character.swapcase() if self.style == "caps" else character
        shifted, place = divmod(KEYMAPS[self.keymap].index(character), len(TYPING_KEYS))
        return _stroke(42, _stroke(TYPING_KEYS[place])) if shifted else _stroke(TYPING_KEYS[place])


def _stroke(key: int, while_held: bytes = b"") -> bytes:
    return RECORD.pack(0, 0, EV_KEY, key, 1) + while_held + RECORD.pack(0, 0, EV_KEY, key, 0)


class Rdm6300Twin(Talker):
    id_bytes = (5,)
    interval = 0.065

    def __init__(self, raw_checksum: bool = False) -> None:
        self._layout = b"\x02%s%c\x03" if raw_checksum else b"\x02%s%02X\x03"

    def frame(self, code: str) -> bytes:
        return self._layout % (code.encode(), checksum(code))


class Id12Twin(Talker):
    id_bytes = (5,)

    def frame(self, code: str) -> bytes:
        return b"\x02%s%02X\r\n\x03" % (code.encode(), checksum(code))


class ParallaxTwin(Talker):
    id_bytes = (5,)
    interval = 0.2

    def frame(self, code: str) -> bytes:
        return b"\n%s\r" % code.encode()
