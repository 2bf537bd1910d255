"""Cards laid on a table and photographed, with the truth about every index in view."""

from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from faro_table.game.cards import Card
from faro_table.vision.pictures import Picture
from faro_table.vision.places import MIDDLE
from tools.train import faces, optics
from tools.train.art import Kit
from tools.train.dice import Dice
from tools.train.faces import Corner, Face
from tools.train.glyphs import Points
from tools.train.textures import flat, texture


class Truth(NamedTuple):
    """An index in a scene, and the shares of its rank's and its pip's ink that show."""

    rank: complex
    step: complex
    card: Card | None
    rank_shown: float
    pip_shown: float

    @property
    def legible(self) -> bool:
        return self.card is not None and self.rank_shown > 0.86 and self.pip_shown > 0.33

    @property
    def illegible(self) -> bool:
        """Not to be read: an 8 with its side covered is too like a 3. Between the two, either will do."""
        return self.card is None or self.rank_shown < 0.7 or self.pip_shown < 0.12


class Pose(NamedTuple):
    """Takes a point z of a face to `turn * z + skew * conj(z) + shift` in a scene: any affine view."""

    turn: complex
    skew: complex
    shift: complex = 0

    def of(self, points: Points) -> Points:
        return self.turn * points + self.skew * points.conj() + self.shift

    def putting(self, point: complex, at: complex) -> "Pose":
        return self._replace(shift=at - self.turn * point - self.skew * point.conjugate())

    def warp(self, scale: float) -> np.ndarray:
        """For a face that has first been made `scale` times smaller."""
        origin, right, down = self.of(np.array([0, scale, scale * 1j]) + (scale - 1) * (0.5 + 0.5j))
        columns = np.array([right - origin, down - origin, origin])
        return np.array([columns.real, columns.imag])


def pose(scale: float, dice: Dice) -> Pose:
    turn = (
        dice.direction() if dice.chance(0.6) else 1j ** dice.randrange(4) * np.exp(1j * dice.gauss(0, 0.06))
    )
    slant = dice.triangular(0.05, 0.45, 0.08) if dice.chance(0.3) else dice.uniform(0, 0.06)
    return Pose(complex(scale * turn), scale * slant * dice.direction())


class Edge(NamedTuple):
    through: complex
    outwards: complex


@dataclass
class Scene:
    picture: Picture
    dice: Dice
    _laid: list[tuple[Card | None, Corner, int]] = field(default_factory=list)
    _covers: list[Picture] = field(default_factory=list)

    def lay(self, face: Face, view: Pose) -> None:
        picture, outline, scale = face.picture, _outline(face.picture.shape), 1
        while abs(view.turn) * scale < 0.6:
            picture, outline = (
                np.asarray(cv2.resize(each, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
                for each in (picture, outline)
            )
            scale *= 2
        warp, size = view.warp(scale), self.picture.shape[1::-1]
        card = cv2.warpAffine(picture, warp, size, borderMode=cv2.BORDER_REPLICATE)
        self._cover(np.asarray(card), np.asarray(cv2.warpAffine(outline, warp, size)))
        for corner in face.corners:
            rank, pip = view.of(np.array(corner[:2]))
            seen = Corner(rank, pip, view.of(corner.rank_ink), view.of(corner.pip_ink))
            self._laid.append((face.card, seen, len(self._covers)))

    def obstruct(self, near: complex, way: complex, step: float) -> None:
        """A finger, the lip of a box, another card or the edge of the frame, from a point onwards."""
        dice, (height, width) = self.dice, self.picture.shape[:2]
        if dice.chance(0.35):
            girth = step * dice.uniform(0.5, 1.2)
            tip, knuckle = near + way * girth, near + way * 20 * girth
            cover = np.zeros((height, width), np.uint8)
            ends = [(int(end.real), int(end.imag)) for end in (tip, knuckle)]
            cv2.line(cover, ends[0], ends[1], 255, int(2 * girth) + 1, cv2.LINE_AA)
            tone = dice.uniform(70, 235)
            colour = (tone * dice.uniform(0.5, 0.75), tone * dice.uniform(0.68, 0.82), tone)
        else:
            cover = (255 * optics.beyond(self.picture.shape, near, way).clip(0, 1)).astype(np.uint8)
            white = dice.uniform(205, 250)
            colour = dice.choice(((0, 0, 0), (0, 0, 0), (white, white, white), dice.colour(), dice.colour()))
        self._cover(flat(colour, width, height), cover)

    def frame(self, edges: list[Edge]) -> None:
        """A window in a plate that lies over the cards."""
        height, width = self.picture.shape[:2]
        colour = self.dice.colour()
        if self.dice.chance(0.7):
            colour = (colour[0] / 4, colour[1] / 4, colour[2] / 4)
        self._cover(flat(colour, width, height), _outside(self.picture.shape, edges))

    def crop(self, edges: list[Edge]) -> None:
        """The picture ends at these edges. Beyond them it is black, as a network is shown it."""
        outside = _outside(self.picture.shape, edges)
        self.picture = np.asarray(cv2.multiply(self.picture, cv2.merge([~outside] * 3), scale=1 / 255))
        self._covers.append(outside)

    def _cover(self, layer: Picture, cover: Picture) -> None:
        share, dice = cover * np.float32(1 / 255), self.dice
        spread = dice.choice((3, 3, 5, 7))
        shadow = 1 - dice.uniform(0.15, 0.8) * cv2.blur(share, (spread, spread))
        under = cv2.convertScaleAbs(self.picture * shadow[..., None])
        self.picture = np.asarray(cv2.blendLinear(layer, under, share, 1 - share))
        self._covers.append(cover)

    def truths(self) -> list[Truth]:
        return [
            Truth(each.rank, each.pip - each.rank, card, *(self._shown(ink, layer) for ink in each[2:]))
            for card, each, layer in self._laid
        ]

    def _shown(self, ink: Points, layer: int) -> float:
        height, width = self.picture.shape[:2]
        inside = ink[(ink.real >= 0) & (ink.real < width) & (ink.imag >= 0) & (ink.imag < height)]
        at = inside.imag.astype(int), inside.real.astype(int)
        clear = np.ones(len(inside), bool)
        for cover in self._covers[layer:]:
            clear &= cover[at] < 128
        return float(clear.sum() / len(ink))


def _outside(shape: tuple[int, ...], edges: list[Edge]) -> Picture:
    distance = np.max([optics.beyond(shape, *edge) for edge in edges], axis=0)
    return np.asarray(255 * distance.clip(0, 1), np.uint8)


def _close_edges(corner: Corner, view: Pose, step: float, dice: Dice) -> list[Edge]:
    """Up to four edges round an index. They pass near its ink, touch it, or cut off a part of its pip."""
    ink = view.of(np.concatenate([corner.rank_ink, corner.pip_ink]))
    down = view.turn / abs(view.turn) * 1j * np.exp(1j * dice.gauss(0, 0.07))
    edges = []
    for side in dice.sample(range(4), dice.choice((1, 1, 2, 3, 4))):
        outwards = complex(down * 1j**side)
        gap = dice.triangular(-0.12, 0.6, 0.03) if side else dice.uniform(-0.55, 0.4)
        edges.append(Edge(outwards * ((ink / outwards).real.max() + gap * step), outwards))
    return edges


def _outline(shape: tuple[int, ...], radius: int = 12) -> Picture:
    outline = np.zeros(shape[:2], np.uint8)
    near, far = (radius, radius), (shape[1] - 1 - radius, shape[0] - 1 - radius)
    cv2.rectangle(outline, near, far, 255, -1)
    cv2.rectangle(outline, near, far, 255, 2 * radius)
    return outline


def close_up(face: Face, table: Picture, dice: Dice) -> tuple[Picture, Truth] | None:
    """Just enough of a picture to cut one index from, unless the light and the camera ruined it."""
    corner = dice.choice(face.corners)
    tiny = face.card and dice.chance(0.18)  # never a lookalike: at this size a dot is as good as a pip
    step = dice.uniform(6.5, 13) if tiny else dice.uniform(12, 33)
    size = int(4 * step)
    left, top = dice.point(table.shape[1] - size, len(table) - size)
    scene = Scene(table[top : top + size, left : left + size], dice)
    middle = size * (0.5 + 0.5j) + dice.direction() / 2
    view = pose(step / abs(corner.pip - corner.rank), dice)
    view = view.putting(corner.rank + MIDDLE * (corner.pip - corner.rank), middle)
    if dice.chance(0.25):  # the rest of the deck
        under = Face(face.picture)
        scene.lay(under, view._replace(shift=view.shift + dice.direction() * step * dice.uniform(0.1, 0.8)))
    scene.lay(Face(face.picture, face.card, [corner]), view)
    if dice.chance(0.18):
        way = dice.direction() if dice.chance(0.5) else view.turn / abs(view.turn) * 1j ** dice.randrange(4)
        scene.obstruct(middle + way * step * dice.uniform(0, 1.2), way, step)
    elif dice.chance(0.3):
        scene.frame(_close_edges(corner, view, step, dice))
    unlit = scene.picture
    if dice.chance(0.25):  # across the letter, which must not be taken for a cover
        way = -1j * view.turn / abs(view.turn) * np.exp(1j * dice.gauss(0, 0.9))
        edge = view.of(np.array([corner.rank]))[0] + way * step * dice.uniform(-0.2, 0.45)
        scene.picture = optics.shaded_from(unlit, edge, way, step, dice)
    lit = optics.lit(scene.picture, step, dice)
    for _ in range(3):
        scene.picture = optics.capture(lit, step, dice)
        if _detail_kept(lit, scene.picture) > 0.62 and _detail_kept(unlit, scene.picture) > 0.42:
            break
    else:
        return None  # to call a smudge an index would teach guessing
    if dice.chance(0.18):
        scene.crop(_close_edges(corner, view, step, dice))
    return scene.picture, scene.truths()[0]


def _detail_kept(before: Picture, after: Picture) -> float:
    """How well the strokes in the middle of a close-up came through, from 0 to 1."""
    middle = slice(len(before) // 3, -len(before) // 3)
    greens = (
        cv2.resize(each[middle, middle, 1], (12, 12), interpolation=cv2.INTER_AREA)
        for each in (before, after)
    )
    one, other = (cv2.Laplacian(green, cv2.CV_32F).ravel() for green in greens)
    faint = 100 + 0.8 * float(after[middle, middle, 1].mean())  # strokes as weak as this count for little
    return float(one @ other / (np.linalg.norm(one) * np.hypot(np.linalg.norm(other), faint) + 100))


def room(
    kit: Kit, dice: Dice, shown: list[Face], size: int, step: float, in_the_clear: bool = False
) -> tuple[Picture, list[Truth]]:
    """These cards on a table, whole or running out of the frame. `step` is that of a regular index."""
    scene = Scene(texture(kit, dice, size, size), dice)
    for face in shown:
        height, width = face.picture.shape[:2]
        view = pose(step / 36, dice)
        room_to_spare = max(size - abs(view.turn) * height * 1.25, 0)
        if face.corners and not room_to_spare:
            anchor, play = face.corners[0].rank, max(size - 4 * step, 0)
        else:
            anchor, play = complex(width, height) / 2, room_to_spare
        scene.lay(
            face, view.putting(anchor, size * (0.5 + 0.5j) + dice.direction() * dice.random() * play / 2)
        )
    if dice.chance(0.2) and not in_the_clear:
        way = dice.direction()
        scene.obstruct(size * (0.5 + 0.5j + way * dice.uniform(0, 0.4)), way, step)
    elif dice.chance(0.15) and not in_the_clear:
        sides = [1j**side for side in range(4)]
        scene.frame([Edge(size * (0.5 + 0.5j + way * dice.uniform(0.2, 0.48)), way) for way in sides])
    return optics.photograph(scene.picture, step, dice), scene.truths()


def any_face(kit: Kit, dice: Dice) -> Face:
    kinds = (faces.any_country, faces.lookalike, faces.joker, faces.back, faces.written_back)
    (kind,) = dice.choices(kinds, (12, 1, 1, 2, 1))
    return kind(kit, dice)
