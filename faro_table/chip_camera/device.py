"""The camera over the cloth, as a device. It advises the screens, and has no way to write in the record."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Event, Lock

import cv2

from faro_table.chip_camera import pictures
from faro_table.chip_camera.calibration import layout_of, reader_for
from faro_table.chip_camera.settings import CHIP_CAMERA, PICTURES_A_SECOND, ChipCameraSettings
from faro_table.chip_camera.setup import NOT_SET_UP, Colour, SetUp, Touches, setup_file
from faro_table.chip_camera.tracker import KNOCKED, Tracker
from faro_table.chip_camera.watch import MAX_BLIND_SECONDS
from faro_table.devices.contract import OPENING_SECONDS, Device, Finding, Helper, Witness
from faro_table.errors import FaroError, Refused, Unavailable
from faro_table.files import MIB
from faro_table.language.text import Text
from faro_table.shoe.camera.feeds import WAKING_SECONDS, Recording, Source, open_source
from faro_table.shoe.camera.picture_store import PictureStore
from faro_table.shoe.camera.settings import CameraSettings
from faro_table.shoe.camera.webcams import is_same_camera
from faro_table.shoe.source import Lookout
from faro_table.table.snapshot import Public, ShowChips, Snapshot
from faro_table.vision.pictures import Picture, jpeg

WATCHING = Text("The camera is watching the cloth.")
IN_USE = Text("That camera reads the cards. Choose another one for the chips.")

MAX_WAITING_STATES = 256
_MIN_GAP_SECONDS = 0.7 / PICTURES_A_SECOND  # A video may have more frames than are wanted.
_SET_UP_QUALITY = 95


class ChipCamera(Device):
    starting_seconds = WAKING_SECONDS + 2

    def __init__(
        self,
        settings: ChipCameraSettings,
        data: Path,
        show: ShowChips,
        shoe_camera: CameraSettings | None = None,
        source: Source | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        cv2.setNumThreads(1)  # The other cores are for the cards and the screens.
        self.picture: Picture | None = None
        """The camera's latest, for the set-up page."""
        self._feed, self._show, self._clock = settings.feed, show, clock
        self._shoe_camera = None if source else shoe_camera
        self._source = source or open_source(self._feed)
        self._store = PictureStore(data, settings.pictures_mb * MIB, pictures.FOLDER)
        self._file, self._setting_up = setup_file(data), Lock()
        self.setup = self._file.load() or SetUp()
        self._states: deque[tuple[float, Public]] = deque(maxlen=MAX_WAITING_STATES)
        """The table's states that wait for the pictures that were taken before them."""
        self._newest: Public | None = None
        self._followed: Public | None = None
        self._tracker: Tracker | None = None
        self._tracking_by: SetUp | None = None
        self._why_not: str = NOT_SET_UP
        """Why there is no tracker."""
        self._taken_at = 0.0

    def on_snapshot(self, now: Snapshot) -> None:
        if now.public is not self._newest:
            self._newest = now.public
            self._states.append((self._clock(), now.public))

    def run(self, lookout: Lookout, stop: Event) -> None:
        if self._shoe_camera and is_same_camera(self._shoe_camera, self._feed):
            raise Unavailable(IN_USE)
        try:
            while not stop.is_set():
                self._take_next_frame(lookout)
        finally:
            self._source.close()
            self.picture = self._tracker = self._tracking_by = None
            self._show(None, [])

    def check(self, helper: Helper | None) -> Iterator[Finding]:
        with (witness := Witness()).watching(self):
            witness.wait_for(lambda: witness.ok is not None, OPENING_SECONDS)
        yield witness.finding("Chip camera")

    def take(self, picture: Picture | None, at: float, lookout: Lookout) -> None:
        """Process the picture that was taken at that time, or the lack of one."""
        self.picture, self._taken_at = picture, at
        if picture is not None and (setup := self.setup) is not self._tracking_by:
            self._track_by(setup, at)
        tracker = self._tracker
        while self._states and self._states[0][0] < at:
            moment, self._followed = self._states.popleft()
            if tracker:
                tracker.watch.follow(moment, self._followed)
        if tracker:
            tracker.take(picture, at)
            self._show(None if tracker.fault == KNOCKED else tracker.watch.advice, tracker.watch.alerts)
        if picture is not None:
            fault = tracker.fault if tracker else self._why_not
            lookout.health(CHIP_CAMERA, fault is None, fault or WATCHING)

    def take_empty(self) -> None:
        """This and the next three are the steps of the set-up. Any thread may call them."""
        with self._setting_up:
            self._save(self.setup.changed(empty=self.photograph(), touches=None, sample=None))

    def place_cards(self, touches: Touches | None) -> None:
        """Find the cards again, starting from the organiser's touches. A sample that was shown is kept."""
        with self._setting_up:
            layout_of(setup := self.setup.changed(touches=touches))
            self._save(setup)

    def take_sample(self, colours: tuple[Colour, ...]) -> None:
        with self._setting_up:
            self._save(self.setup.changed(sample=self.photograph(), colours=colours))

    def choose_colours(self, colours: tuple[Colour, ...]) -> None:
        """Values and players can change at any time. Other colours need a new sample."""
        with self._setting_up:
            same = [colour.name for colour in colours] == [colour.name for colour in self.setup.colours]
            self._save(self.setup.changed(colours=colours, sample=self.setup.sample if same else None))

    def _save(self, setup: SetUp) -> None:
        if setup.sample:
            reader_for(setup)  # It refuses a sample that it cannot use, and says why.
        self._file.save(setup)
        self.setup = setup

    def photograph(self) -> bytes:
        if (picture := self.picture) is None:
            raise Refused("The camera gives no picture yet. Check its cable, or choose another camera.")
        return jpeg(picture, max(picture.shape), _SET_UP_QUALITY)

    def _take_next_frame(self, lookout: Lookout) -> None:
        try:
            frame = self._source.next_frame(timeout=0.1)
        except Unavailable:
            if not (isinstance(self._source, Recording) and self._source.ended):
                raise
            return self._source.rewind()
        at = self._clock() - (frame.behind if frame else 0)
        if at - self._taken_at >= (_MIN_GAP_SECONDS if frame else MAX_BLIND_SECONDS):
            self.take(frame.picture if frame else None, at, lookout)
        return None

    def _track_by(self, setup: SetUp, at: float) -> None:
        """A new set-up, like a new start, knows nothing of a turn whose loser has shown already."""
        self._tracking_by, self._tracker = setup, None
        self._show(None, [])
        try:
            self._tracker = Tracker(setup, self._store)
        except FaroError as error:
            self._why_not = error.message
        if self._tracker and self._followed:
            self._tracker.watch.follow(at, self._followed)
