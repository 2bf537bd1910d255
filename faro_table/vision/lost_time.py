"""The times in a video when cards could have passed unseen."""

from collections import deque

MAX_GAP_SECONDS = 0.19
"""With a longer gap between two frames, a card that lies for a third of a second could pass uncounted."""
RELOAD_SECONDS = 2.0
"""With the box out of sight or empty for this long, the deck may have been changed."""

_MOST_GAPS = 200


class LostTime:
    def __init__(self) -> None:
        self.now: float | None = None
        """The time of the latest frame. It never goes back, as a camera's clock may."""
        self._offset = self._card_at = 0.0
        self._gaps: deque[tuple[float, float]] = deque(maxlen=_MOST_GAPS)
        """When each ended, and how long it was."""

    def follow(self, at: float) -> float:
        """Take the next frame, and give its time."""
        if self.now is not None and at + self._offset < self.now:
            self._offset = self.now + RELOAD_SECONDS - at + MAX_GAP_SECONDS
        now = at + self._offset
        if self.now is not None and now - self.now > MAX_GAP_SECONDS:
            self._gaps.append((now, now - self.now))
        if self.now is None:
            self._card_at = now
        self.now = now
        return now

    def note(self, card_in_view: bool) -> None:
        """Say what the latest frame showed."""
        now = self.now or 0
        if card_in_view:
            self._card_at = now
        elif now - self._card_at >= RELOAD_SECONDS:
            if self._gaps and self._gaps[-1][0] > self._card_at:
                self._gaps.pop()  # it is the same gap, grown longer
            self._gaps.append((now, now - self._card_at))

    def longest(self, since: float, until: float) -> float:
        """The seconds of the longest gap between two frames' times."""
        return max((seconds for end, seconds in self._gaps if since < end <= until), default=0)
