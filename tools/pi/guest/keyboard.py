"""A reader that types, made with uinput. It types each line that is written to /run/keyboard."""

import fcntl
import os
import struct
from pathlib import Path

UI_SET_EVBIT, UI_SET_KEYBIT, UI_DEV_SETUP, UI_DEV_CREATE = 0x40045564, 0x40045565, 0x405C5503, 0x5501
EV_SYN, EV_KEY, BUS_USB, SHIFT = 0, 1, 3, 42
ROWS = {2: "1234567890", 16: "QWERTYUIOP", 28: "\n", 30: "ASDFGHJKL", 44: "ZXCVBNM"}
KEYS = {character: key for first, row in ROWS.items() for key, character in enumerate(row, first)}


def event(key: int, down: bool) -> bytes:
    return struct.pack("llHHi", 0, 0, EV_KEY, key, down) + struct.pack("llHHi", 0, 0, EV_SYN, 0, 0)


def typed(character: str) -> bytes:
    stroke = event(KEYS[character], True) + event(KEYS[character], False)
    return event(SHIFT, True) + stroke + event(SHIFT, False) if character.isalpha() else stroke


device = os.open("/dev/uinput", os.O_WRONLY)
fcntl.ioctl(device, UI_SET_EVBIT, EV_KEY)
for key in (*KEYS.values(), SHIFT):
    fcntl.ioctl(device, UI_SET_KEYBIT, key)
fcntl.ioctl(device, UI_DEV_SETUP, struct.pack("4H80sI", BUS_USB, 1, 1, 1, b"Card reader", 0))
fcntl.ioctl(device, UI_DEV_CREATE)

pipe = Path("/run/keyboard")
if not pipe.exists():
    os.mkfifo(pipe)
while True:
    for line in pipe.read_text().splitlines(keepends=True):
        os.write(device, b"".join(map(typed, line)))
