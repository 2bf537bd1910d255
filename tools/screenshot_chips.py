"""Makes docs/images/chip-camera.png, with the real reader: `python -m tools.screenshot_chips`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from faro_table.app.running import running_table
from faro_table.chip_camera.settings import ChipCameraSettings
from faro_table.chip_camera.setup import Colour
from faro_table.chip_camera.watch import TAP_SECONDS
from faro_table.config import Config
from faro_table.devices.factory import Rig
from faro_table.game.spots import parse_spot
from faro_table.journal.folder import DataFolder
from faro_table.sim.chip_camera import SimulatedCloth
from faro_table.sim.chip_scene import ChipScene, Pile, middle_of
from tools.screenshot_dealer import OPENING, log_in
from tools.screenshots import TABLET, photograph, play, save, screen

VALUES = {"white": 1, "red": 5, "blue": 10, "green": 25}
BETS = (
    *(("Q", "red", 4), ("4", "green", 2), ("3-J", "white", 3), ("4-5", "blue", 3), ("high", "red", 2, True)),
    *(("9", "blue", 5), ("7", "white", 6), ("A", "red", 1), ("8", "green", 1, True)),
)
CUT = 320, 900
"""The rows of the camera's picture that show the layout."""


def pile(spot: str, colour: str, chips: int, copper: bool = False) -> Pile:
    return Pile(*middle_of(parse_spot(spot)), colour, chips, copper)


def main() -> None:
    """The camera's picture stands above the dealer's screen. Both are seen from the dealer's side."""
    cloth = SimulatedCloth(ChipScene(turn=180))
    config = Config(chip_camera=ChipCameraSettings(type="usb")).listening_on("127.0.0.1", 0)
    with TemporaryDirectory() as data:
        cloth.set_up(Path(data), [Colour(name=name, value=value) for name, value in VALUES.items()])
        with (
            running_table(config, DataFolder(Path(data)), Rig(chip_camera=cloth.source)) as app,
            screen(app, "/login", TABLET) as tablet,
        ):
            log_in(app, tablet)
            play(app, OPENING)
            cloth.lay(pile(*bet) for bet in BETS)
            tablet.wait_for_selector(".stake[data-seen]")
            tablet.wait_for_timeout(1000 * TAP_SECONDS)
            play(app, "deal QH 4C")
            tablet.wait_for_selector("#stack-marks li")
            shot = photograph(tablet)
    seen = Image.fromarray(cloth.picture()[slice(*CUT), :, ::-1])
    seen = seen.resize((shot.width, seen.height * shot.width // seen.width), Image.Resampling.LANCZOS)
    both = Image.new("RGB", (shot.width, seen.height + shot.height))
    both.paste(seen)
    both.paste(shot, (0, seen.height))
    save("chip-camera.png", both)


if __name__ == "__main__":
    main()
