"""A PN532 in HSU mode, as far as waking it and polling for a tag go."""

from faro_table.shoe.protocols.pn532 import frame, unframe
from faro_table.sim.readers.twin import Twin

ACK = bytes.fromhex("00 00 FF 00 FF 00")
SYNTAX_ERROR = b"\x7f"


class Pn532Twin(Twin):
    id_bytes = (4, 7)

    def __init__(self) -> None:
        self.power_on(0)

    def power_on(self, now: float) -> bytes:
        self._stream = b""
        self._awake = False
        self._gives_up = False
        return self.remove(now)

    def present(self, code: str, now: float) -> bytes:
        return self.present_together([code], now)

    def present_together(self, codes: list[str], now: float) -> bytes:
        """Several cards come into the field at the same moment, as when two are stuck together."""
        self._uids, self.unheard = [bytes.fromhex(code) for code in codes], bool(codes)
        return b""

    def remove(self, now: float) -> bytes:
        return self.present_together([], now)

    def receive(self, data: bytes, now: float) -> bytes:
        stream = self._stream + data
        self._awake |= b"\x55\x55\0\0\0" in stream
        commands, self._stream = unframe(stream)
        return b"".join(ACK + self._reply(command) for command in commands if self._awake)

    def _reply(self, command: bytes) -> bytes:
        match list(command):
            case [0xD4, 0x14, 0x01, *_]:
                return frame(b"\xd5\x15")
            case [0xD4, 0x32, 0x05, _, _, retries]:
                self._gives_up = retries != 0xFF
                return frame(b"\xd5\x33")
            case [0xD4, 0x4A, 1 | 2 as most, 0x00] if self._uids:
                self.unheard, tags = False, [_tag(*tag) for tag in enumerate(self._uids[:most], 1)]
                return frame(bytes([0xD5, 0x4B, len(tags)]) + b"".join(tags))
            case [0xD4, 0x4A, 1 | 2, 0x00]:
                return frame(b"\xd5\x4b\x00") if self._gives_up else b""
            case _:
                return frame(SYNTAX_ERROR)


def _tag(number: int, uid: bytes) -> bytes:
    atqa_and_sak = b"\x00\x44\x00" if len(uid) == 7 else b"\x00\x04\x08"
    return bytes([number, *atqa_and_sak, len(uid), *uid])
