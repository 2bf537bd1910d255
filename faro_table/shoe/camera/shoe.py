"""A camera over a face-up dealing box, as a source of cards."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from threading import Event

import cv2

from faro_table.devices.shoe import Shoe
from faro_table.errors import Refused, Unavailable
from faro_table.game.deal import Deal
from faro_table.game.pictures import Pictures
from faro_table.game.state import State
from faro_table.language.text import Text
from faro_table.shoe.camera.feeds import Recording, Source, VideoFrame, open_source
from faro_table.shoe.camera.learner import Advised, Learner
from faro_table.shoe.camera.picture_store import PictureStore
from faro_table.shoe.camera.region import Aim, Region, load_aim, save_aim
from faro_table.shoe.camera.reporter import SightingReporter
from faro_table.shoe.camera.settings import CameraSettings
from faro_table.shoe.camera.teacher import Teacher
from faro_table.shoe.source import Lookout
from faro_table.table.snapshot import Snapshot
from faro_table.vision.advice import DARK, is_dark
from faro_table.vision.pictures import Picture
from faro_table.vision.recognizer import Reading, Recognizer
from faro_table.vision.taught import PictureReader, TaughtDeck, TaughtReader
from faro_table.vision.tracker import Tracker

DARK_WARNING_SECONDS = 1.5
"""Seconds of darkness before the dealer is told: a hand may pass over the lens."""
DARK_REOPEN_SECONDS = 15.0
"""Seconds of darkness between reopenings. A camera can wake up black and stay so."""
SLOWEST_FPS = 9
HURRY_SECONDS = 0.25
"""With this much video waiting, a card that has had no answer is not searched for again."""
TEACHING_STOPPED = Text(
    "Teaching the deck has stopped, because a deal is under way. Check that the box holds this deal's deck. "
    "The pictures so far are kept."
)
TOO_SLOW = Text(
    "The camera gives too few pictures to catch a quick card. Give it more light, and deal slowly."
)
FLIPPED = Text("The camera's picture was a mirror image, so it has been flipped.")
WATCHING = Text("The camera is watching the box.")


@dataclass(frozen=True, slots=True)
class LatestFrame:
    """The latest frame and what came of it, for the aiming page."""

    picture: Picture | None = None
    fault: str | None = None
    fps: float | None = None
    reading: Reading = field(default_factory=Reading)


class CameraShoe(Shoe):
    remedy = "Start the table, and aim the camera on its Camera page."
    has_camera = True

    def __init__(
        self, settings: CameraSettings, data: Path, deck: Path | None = None, source: Source | None = None
    ) -> None:
        cv2.setNumThreads(1)  # its pool gains little on pictures this small, and spins while it waits
        self._aim_file = data / "camera" / "aim.json"
        self._aim = load_aim(self._aim_file)
        self.pictures = PictureStore(data / "camera" / "pictures", settings.pictures_mb * 1024 * 1024)
        self.teacher = Teacher(data / "camera", deck, settings.indices)
        self.latest = LatestFrame()
        self._source = source or open_source(settings)
        self._recognizer = Recognizer(indices=settings.indices)
        self.learner = Learner(data / "camera" / "learnt")
        self._reporter = SightingReporter(self.pictures, self.learner.sighted)
        self._to_do: deque[Callable[[], None]] = deque()
        """Calls that other threads have queued for the camera's thread, in order."""
        self._teaching = False
        self._checked: Reading | None = None
        self.tasks = self.teacher.tasks
        self._tracker: Tracker | None = None
        self._tracking: tuple[Aim, tuple[int, ...], TaughtDeck | None] | None = None
        self._times: deque[float] = deque(maxlen=45)
        self._lit_at: float | None = None

    def join(self, table: Lookout) -> Lookout:
        lookout = super().join(table)
        if self.teacher.complaint:
            lookout.notice(self.teacher.complaint)
        return lookout

    def run(self, lookout: Lookout, stop: Event) -> None:
        try:
            while not stop.is_set():
                self._follow_the_deal(lookout)
                if frame := self._source.next_frame(timeout=0.1):
                    self.take(frame, lookout)
        except Unavailable as fault:
            self._times.clear()
            self.latest = LatestFrame(fault=fault.message)
            raise
        finally:
            self._source.close()

    def on_snapshot(self, now: Snapshot) -> None:
        game = now.public.state
        self.follow(game, now.public.frame.held)
        if self._game is None or game.deal is not self._game.deal:
            self.follow_record(game.deal, now.pictures)
        super().on_snapshot(now)

    def new_deal(self) -> None:
        self.teacher.tasks.interrupt()
        self._to_do.append(self._begin_deal)

    def take_back_deal(self) -> None:
        self._to_do.append(self._reporter.take_back_deal)

    def follow(self, state: State, held: bool) -> None:
        if not isinstance(self._source, Recording):  # a video always begins with its soda
            self._reporter.game = state

    def follow_record(self, deal: Deal | None, pictures: Pictures) -> None:
        self._to_do.append(partial(self.learner.recorded, deal, pictures))

    @property
    def region(self) -> Region:
        return self._aim.region

    @property
    def mirrored(self) -> bool:
        """The camera gives a mirror image, which is flipped before anything else sees it."""
        return self._aim.mirrored

    def aim(self, region: Region) -> None:
        """Watch another part of the picture from now on. Any thread may call."""
        if self.teacher.tasks.active:
            raise Refused("The region cannot change while a deck is being taught. Save or cancel that first.")
        aim = replace(self._aim, region=region)
        save_aim(aim, self._aim_file)
        self._aim = aim
        self.teacher.cancel()  # an interrupted lesson's pictures are of the old region

    def take(self, frame: VideoFrame, lookout: Lookout) -> None:
        """Process one frame."""
        self._follow_the_deal(lookout)
        self.learner.study()
        aim, reading = self._aim, Reading()
        picture = aim.put_right(frame.picture)
        watched = aim.region.cut(picture)
        dark = is_dark(watched)
        if dark:
            pass
        elif self.teacher.watch(watched, frame.at):
            self._teaching, self._tracker = True, None
            self._reporter.forget()
        else:
            tracker = self._tracker_for(aim, watched)
            for sighting in tracker.watch(watched, frame.at, frame.behind > HURRY_SECONDS):
                self._reporter.sighted(sighting, lookout, frame.behind)
            if tracker.top_in_sight:
                self._reporter.still_there(lookout)
                self._notice_a_mirror(watched, tracker.reading, lookout)
            reading = tracker.reading

        fps = self._count(frame.at)
        fault = self._darkness(dark, frame.at) or (TOO_SLOW if fps and fps < SLOWEST_FPS else None)
        self.latest = LatestFrame(picture, fault, fps, reading)
        lookout.health("shoe", fault is None, fault or WATCHING)

    def _follow_the_deal(self, lookout: Lookout) -> None:
        if self._teaching and not self.teacher.tasks.active:
            self._teaching = False
            if self.teacher.tasks.interrupted:
                lookout.notice(TEACHING_STOPPED)
        while self._to_do:
            self._to_do.popleft()()

    def _begin_deal(self) -> None:
        if isinstance(self._source, Recording) and (self._source.ended or not self._reporter.deck_in_play):
            self._source.rewind()
            self._reporter.forget()
            self._tracker = None
        self._reporter.new_deal()

    def _tracker_for(self, aim: Aim, watched: Picture) -> Tracker:
        deck = self.teacher.deck
        if self._tracker is None or self._tracking != (aim, watched.shape, deck):
            reader: PictureReader = TaughtReader(deck, self._recognizer) if deck else self._recognizer
            self._tracker = Tracker(Advised(reader, self.learner))
            self.learner.use_deck(f"{self.teacher.deck_name}{', mirrored' * aim.mirrored}")
            self._tracking = (aim, watched.shape, deck)
        return self._tracker

    def _notice_a_mirror(self, watched: Picture, reading: Reading, lookout: Lookout) -> None:
        """Call it only once the card in view has been reported: a flip makes the tracker begin again."""
        if reading.mirrored and reading is not self._checked:
            self._checked = reading
            if self._recognizer.is_mirrored(watched):
                self._aim = self._aim.flipped()
                self.teacher.cancel()
                lookout.notice(FLIPPED)
                with suppress(OSError):  # it will be noticed again after a restart
                    save_aim(self._aim, self._aim_file)

    def _count(self, at: float) -> float | None:
        """Frames a second, once there have been enough to say."""
        self._times.append(at)
        seconds = at - self._times[0]
        enough = seconds >= 3 or (seconds > 0 and len(self._times) == self._times.maxlen)
        return (len(self._times) - 1) / seconds if enough else None

    def _darkness(self, dark: bool, at: float) -> str | None:
        if not dark or self._lit_at is None or at < self._lit_at:
            self._lit_at = at
        if at - self._lit_at >= DARK_REOPEN_SECONDS:
            self._source.close()
            self._lit_at = at - DARK_WARNING_SECONDS
        return DARK if at - self._lit_at >= DARK_WARNING_SECONDS - 1e-6 else None
