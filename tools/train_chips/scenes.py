"""Small pictures of a few stacks, with the truth about each: a part of a table, or a close snapshot."""

from collections import deque
from math import radians, sin
from typing import NamedTuple

import cv2
import numpy as np

from faro_table.chip_camera.pose import Pose
from faro_table.chip_camera.stack_shape import Column, Shape, pixel_of, place_of, slopes_at
from faro_table.game.cards import RANKS, Card, Suit
from faro_table.sim import chip_art
from faro_table.sim.chip_art import Colour, Disc, Lamp
from faro_table.vision.pictures import Picture
from faro_table.vision.places import Pyramid
from tools.train import faces, glyphs, optics
from tools.train.art import Kit
from tools.train.dice import Dice
from tools.train.textures import clouds, flat, ink, texture
from tools.train_chips import makes

SIZE = 288
_GROUND, _GROUND_DETAIL = 640, 2  # A ground's pixels across, and its pixels to a millimetre.
_FACE_POINTS = np.outer([0.3, 0.65, 0.9], np.exp(1j * np.arange(8) * np.pi / 4)).ravel()


class Truth(NamedTuple):
    column: Column
    """It begins at the top chip, and is as if the stack were perfectly tidy."""
    faces: list[Shape]
    """Each chip's, from the top down, and last the lowest chip's underside."""
    name: str
    body: Colour
    copper: bool
    mixed: bool
    seen: float
    """The part of its top that is in the picture and not hidden."""


class Scene(NamedTuple):
    pyramid: Pyramid
    stacks: list[Truth]
    clutter: list[Shape]


class Studio:
    """Makes scenes. It uses each ground and each set of chips several times, since they are slow to make."""

    def __init__(self, kit: Kit, dice: Dice) -> None:
        self._kit, self._dice = kit, dice
        self._cards = deque((self._card() for _ in range(12)), 200)
        self._felts, self._papers = deque([self._cloth("green")], 60), deque([self._cloth("white")], 30)
        self._textures = deque([_rough(dice), texture(kit, dice, _GROUND, _GROUND)], 60)
        self._sets = deque((makes.chip_set(kit, dice, 4) for _ in range(30)), 200)
        self._coins = {copper: deque([makes.coin(dice, copper)], 200) for copper in (False, True)}
        self._noise = dice.noise(2 * SIZE, 2 * SIZE, 3)

    def scene(self) -> Scene:
        self._restock()
        dice = self._dice
        snapshot = dice.chance(0.33)
        pose, chips = _pose(dice, snapshot), dice.choice(self._sets)
        if snapshot:  # People photograph their best chips.
            chips = max(chips, dice.choice(self._sets), key=_boldness)
        grounds = self._papers if dice.chance(0.33) else self._felts
        grounds = self._textures if dice.chance(0.85 if snapshot else 0.07) else grounds
        picture = self._ground(pose, grounds)
        faint = grounds is self._papers and dice.chance(0.65)
        if faint:  # The chips are plain, the light is soft, and some chips are like the ground.
            chips = min(dice.choices(self._sets, k=10), key=_boldness)
            like = max(chips, key=lambda each: each.name == "white")
            chips, tint = [*chips, like, like], np.diag(like.body) * dice.uniform(0.85, 1.15) / 232
            picture = np.asarray(cv2.transform(picture, tint), np.uint8)
        if snapshot and dice.chance(0.5):  # A wall stands behind the table, out of focus.
            rows, part = dice.randint(20, SIZE * 2 // 3), dice.scale(0.25, 1)
            wall = dice.choice(self._textures)[: int(rows * part), : int(SIZE * part)]
            picture[:rows] = cv2.resize(wall, (SIZE, rows), interpolation=cv2.INTER_CUBIC)
        stacks = chip_art.far_first(pose, self._stacks(pose, chips, snapshot))
        if dice.chance(0.12):
            stacks += [discs for discs in self._loose_chips(stacks, chips) if _is_in_focus(pose, discs)]
        shares = dice.arrays.dirichlet([1.5] * dice.randint(2, 4))[1:] * dice.uniform(0.6, 1)
        lamps = [
            Lamp(dice.direction() * dice.uniform(0.1, 1.3), share, dice.scale(0.5, 7)) for share in shares
        ]
        bounce = dice.uniform(0.2, 1) * picture[::16, ::16].mean() / 255
        _draw_shadows(picture, pose, stacks, lamps, dice.uniform(0.45, 0.92) if faint else bounce, dice)
        bounce += dice.uniform(0, 1.1 if snapshot else 0.4)  # The walls give light back too.
        owners = np.full((SIZE, SIZE), 255, np.uint8)
        dyes, wear = {each.make: each for each in chips}, dice.choice((0, 0, 0.1 if snapshot else 0.03))
        for number, discs in enumerate(stacks):
            shown = [d._replace(make=makes.faded(d.make, dice.gauss(1, wear))) if wear else d for d in discs]
            if dice.chance(0.25):
                shown[-1] = shown[-1]._replace(make=makes.shining(shown[-1].make, dice))
            chip_art.draw_stack(picture, pose, shown, lamps, bounce)
            top = next((disc for disc in reversed(discs) if disc.make in dyes), discs[-1])
            base = pixel_of(pose, discs[0].place, discs[0].height - discs[0].make.thickness)
            cv2.fillConvexPoly(owners, _face(pose, top).outline(base).round().astype(np.int32), number)
        if not snapshot and dice.chance(0.08):  # In a snapshot, a hand could touch the lens.
            bare, place = picture.copy(), place_of(pose, complex(*dice.point(SIZE, SIZE)))
            skin = np.multiply((140, 170, 225), dice.uniform(0.35, 1.1)).tolist()
            chip_art.draw_hand(picture, pose, place, place + dice.direction(), skin)
            owners[cv2.absdiff(picture, bare).max(axis=2) > 25] = 255
        picture, bodies = self._photograph(picture, [each.body for each in chips], snapshot)
        dyes = {each.make: each._replace(body=body) for each, body in zip(chips, bodies, strict=True)}
        truths = [_truth(pose, s, dyes, owners, n) for n, s in enumerate(stacks) if s[0].make in dyes]
        return Scene(Pyramid(picture), truths, [_face(pose, s[-1]) for s in stacks if s[0].make not in dyes])

    def _restock(self) -> None:
        kit, dice = self._kit, self._dice
        if dice.chance(0.04):
            self._cards.append(self._card())
        if dice.chance(0.05):
            self._felts.append(self._cloth(dice.choice(("green", "green", "red", "blue", "black", "grey"))))
        if dice.chance(0.025):
            self._papers.append(self._cloth("white"))
        if dice.chance(0.06):
            self._textures.append(texture(kit, dice, _GROUND, _GROUND) if dice.chance(0.45) else _rough(dice))
        if dice.chance(0.3):
            self._sets.append(makes.chip_set(kit, dice, 4))
            copper = dice.chance(0.6)
            self._coins[copper].append(makes.coin(dice, copper))

    def _card(self) -> Picture:
        kit, dice = self._kit, self._dice
        card = Card(dice.choice(RANKS), Suit.SPADES if dice.chance(0.7) else dice.choice(list(Suit)))
        face = faces.face(kit, dice, card) if dice.chance(0.9) else faces.back(kit, dice)
        return np.asarray(cv2.resize(face.picture, (127, 178), interpolation=cv2.INTER_AREA), np.uint8)

    def _cloth(self, name: str) -> Picture:
        """Felt or paper, with cards, lines, words and dots on it."""
        dice = self._dice
        colour = np.multiply(makes.dye(name, dice), 1 if name == "white" else dice.uniform(0.55, 1))
        cloth = flat(tuple(colour.tolist()), _GROUND, _GROUND)
        trim = dice.choice(((110, 198, 230), (60, 92, 29), dice.colour()))
        font = dice.choice(dice.choice(self._kit.families))
        for _ in range(dice.randint(0, 6)):
            x, y = dice.point(_GROUND, _GROUND)
            cv2.line(cloth, (0, y), (_GROUND, y), trim, dice.randint(1, 4), cv2.LINE_AA)
            cv2.circle(
                cloth, dice.point(_GROUND, _GROUND), dice.randint(8, 26), trim, dice.choice((-1, -1, 3))
            )
            for number, letter in enumerate(dice.choices("HIGCARDOQ0689", k=dice.randint(0, 4))):
                ink(cloth, font[letter] if number else glyphs.emblem(dice), complex(x + 70 * number, y), trim)
        for left in range(dice.randint(0, 60), _GROUND - 127, dice.randint(165, 230)):
            for top in range(dice.randint(0, 20), _GROUND - 178, 215):
                if dice.chance(0.8):
                    card = dice.choice(self._cards)
                    if name == "white":  # The card is printed on the paper.
                        card = (card * colour / 255).astype(np.uint8)
                        cv2.rectangle(card, (0, 0), (126, 177), (60, 60, 60))
                    cloth[top : top + 178, left : left + 127] = card
        nap = 1 + dice.uniform(0, 0.05) * clouds(dice, _GROUND, _GROUND, *[dice.scale(2, 40)] * 2)
        return np.asarray(cv2.convertScaleAbs(cloth * nap[..., None]), np.uint8)

    def _ground(self, pose: Pose, grounds: deque[Picture]) -> Picture:
        """It has no perspective, so even the lowest camera never sees a horizon."""
        dice = self._dice
        turn = cv2.getRotationMatrix2D((0, 0), dice.uniform(0, 360), _GROUND_DETAIL * dice.uniform(0.8, 1.2))
        slopes = slopes_at(pose, 0)[:, :2]
        to_ground = turn[:, :2] @ np.linalg.inv(slopes) * (1, -1)
        to_ground /= max(1, np.linalg.norm(to_ground, 2) / 2.2)  # More would turn a fine pattern into noise.
        warp = np.column_stack([to_ground, dice.point(_GROUND, _GROUND) - to_ground @ (SIZE / 2, SIZE / 2)])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(
            cv2.warpAffine(dice.choice(grounds), warp, (SIZE, SIZE), None, flags, cv2.BORDER_REFLECT)
        )

    def _stacks(self, pose: Pose, chips: list[makes.Dyed], snapshot: bool) -> list[list[Disc]]:
        dice = self._dice
        untidy, stacks = dice.triangular(0.1, 1.3 if snapshot else 1.05, 0.52), list[list[Disc]]()
        for _ in range(dice.randint(5, 14) + 2 * snapshot):
            pile = [dice.choice(chips).make] * dice.choice(
                (dice.randint(1, 2), *[dice.randint(1, 5)] * 2, *[dice.randint(1, 11)] * 3)
            )
            if dice.chance(0.2 if snapshot else 0.05):
                pile = pile[:1] * dice.randint(9, 23)
            pile = pile[: int(pose.eye[2] / pile[0].thickness) - 1]  # No stack is higher than the camera.
            if dice.chance(0.17):
                start, other = dice.randrange(len(pile)), dice.choice(chips).make
                for number in range(dice.choice((0, start)), dice.randint(start + 1, len(pile))):
                    pile[number] = other
            if dice.chance(0.08):
                pile = [dice.choice(self._coins[dice.chance(0.5)])]
            height = sum(make.thickness for make in pile)
            place = place_of(pose, complex(*dice.point(SIZE - 50, SIZE - 75)) + 25 + 30j, height / 2)
            if stacks and dice.chance(0.4 if snapshot else 0.2):
                place = dice.choice(stacks)[0].place + dice.direction() * dice.uniform(41, 52)
            clear = all(
                abs(place - s[0].place) > (pile[0].diameter + s[0].make.diameter) / 2 + 1 for s in stacks
            )
            if clear and _is_in_focus(pose, discs := self._stack(pile, place, untidy)):
                stacks.append(discs)
        return stacks

    def _stack(self, pile: list[chip_art.Make], place: complex, untidy: float) -> list[Disc]:
        dice = self._dice
        wander = dice.choice((1, 1, 1, 0.7, 0.1)) * untidy  # In most, each chip follows the one under it.
        discs = chip_art.stacked(pile, place, untidy - wander, dice)
        drift = np.cumsum(wander * dice.noise(len(pile), 2).view(np.complex64)).tolist()
        discs = [disc._replace(place=disc.place + by) for disc, by in zip(discs, drift, strict=True)]
        if dice.chance(0.06):  # A tidy player lines the spots up.
            discs = [disc._replace(spin=discs[0].spin + dice.gauss(0, 0.015)) for disc in discs]
        if 30 < pile[0].diameter < 50 and dice.chance(0.22):
            top, penny = discs[-1], dice.choice(self._coins[True])
            place = top.place + dice.direction() * dice.triangular(0, 10, 2)
            discs.append(Disc(penny, place, top.height + penny.thickness, dice.random()))
        return discs

    def _loose_chips(self, stacks: list[list[Disc]], chips: list[makes.Dyed]) -> list[list[Disc]]:
        """Chips that lie partly on single chips, or on one another."""
        dice, loose = self._dice, list[list[Disc]]()
        for _ in range(8):
            singles = [s[0] for s in stacks + loose if len(s) == 1 and s[0].make.thickness < 5]
            if singles:
                under, make = dice.choice(singles), dice.choice(chips).make
                place = under.place + dice.direction() * dice.uniform(15, 36)
                if all(abs(place - s[0].place) > (14 if s[0] in singles else 55) for s in stacks + loose):
                    loose.append([Disc(make, place, 1.7 * make.thickness, dice.random())])
        return loose

    def _photograph(
        self, picture: Picture, dyes: list[Colour], snapshot: bool
    ) -> tuple[Picture, list[Colour]]:
        """The picture and the dyes as a camera gives them. Each colour still deserves its name."""
        dice = self._dice
        if dice.chance(0.15):
            picture = np.asarray(
                cv2.addWeighted(picture, 0.35, optics.lit(picture, 60, dice), 0.65, 0), np.uint8
            )
        warmth = dice.gauss(-0.03, 0.16) if snapshot else dice.gauss(0.02, 0.09)
        cast = np.exp(np.array([-warmth, 0, warmth]) + 0.025 * dice.noise(3)) * dice.triangular(
            0.55, 1.25, 0.95
        )
        vivid, veil = dice.uniform(0.75, 1.2), dice.triangular(-0.04, 0.12, 0)
        mix = (vivid * np.eye(3) + (1 - vivid) * np.array([0.11, 0.59, 0.3])) * cast[:, None]
        curve = (255 * (veil + (1 - veil) * np.linspace(0, 1, 256) ** dice.scale(0.8, 1.3))).clip(0, 255)
        shown, swatches = (
            cv2.LUT(cv2.transform(each, mix), curve.astype(np.uint8))
            for each in (picture, np.array([dyes], np.uint8))
        )
        blur = dice.triangular(0.3, 1.2, 0.4 if snapshot else 0.65)
        if dice.chance(0.5):
            shown = cv2.GaussianBlur(shown, (5, 5), blur)
        else:  # A lens blurs the light itself, so what is bright seems larger.
            squares = cv2.multiply(shown, shown, dtype=cv2.CV_32F)
            shown = cv2.convertScaleAbs(cv2.sqrt(cv2.GaussianBlur(squares, (5, 5), blur)))
        if snapshot and dice.chance(0.35):  # A phone brings out local contrast.
            light, *colour = cv2.split(cv2.cvtColor(shown, cv2.COLOR_BGR2YCrCb))
            light = cv2.createCLAHE(dice.uniform(1, 4), (dice.randint(2, 6),) * 2).apply(light)
            shown = cv2.cvtColor(cv2.merge([light, *colour]), cv2.COLOR_YCrCb2BGR)
        if dice.chance(0.3):
            amount, soft = dice.uniform(0.3, 1.3), cv2.blur(shown, (dice.choice((3, 5)),) * 2)
            shown = cv2.addWeighted(shown, 1 + amount, soft, -amount, 0)
        x, y = dice.point(SIZE, SIZE)
        noise = self._noise[y : y + SIZE, x : x + SIZE]
        shown = cv2.addWeighted(shown, 1, noise, dice.scale(1, 7), 0, dtype=cv2.CV_8U)
        _, data = cv2.imencode(".jpg", shown, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(60, 95)])
        return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR)), [
            tuple(each) for each in swatches[0].tolist()
        ]


def _draw_shadows(
    picture: Picture, pose: Pose, stacks: list[list[Disc]], lamps: list[Lamp], filled: float, dice: Dice
) -> None:
    """They are partly `filled` with light. Some have streaks, as under a lamp of many small lights."""
    bare = picture.copy()
    chip_art.draw_shadows(picture, pose, stacks, lamps)
    if dice.chance(0.3):
        streaks, lean, width = np.zeros((SIZE, SIZE), np.uint8), lamps[0].lean, dice.randint(1, 2)
        for disc in (disc for discs in stacks for disc in discs if dice.chance(0.5)):
            shape = Shape.of(pose, disc.place - lean * disc.height * dice.uniform(0.5, 1), 0, 38)
            cv2.polylines(streaks, [shape.outline(shape.middle).round().astype(np.int32)], True, 1, width)
        share = cv2.GaussianBlur(streaks.astype(np.float32), (3, 3), 0.8)
        picture[:] = cv2.blendLinear(bare, picture, share, 1 - share)
    cv2.addWeighted(picture, 1 - filled, bare, filled, 0, picture)


def _boldness(chips: list[makes.Dyed]) -> int:
    """It is least for a set that has no spots on its edges, and has white chips."""
    spots = int(np.ptp(chips[0].make.skin[-6], axis=0).max())
    return spots + 60 * all(each.name != "white" for each in chips)


def _rough(dice: Dice) -> Picture:
    """Wood or stone, with marks of every size."""
    grain, slope = dice.choice((1, 1, 4, 15)), dice.uniform(-0.2, 0.9)
    field = np.sum(
        [size**slope * clouds(dice, _GROUND, _GROUND, size, size * grain) for size in (2, 5, 11, 24)], 0
    )
    field /= field.std()
    if dice.chance(0.4):  # Veins.
        field = 2 * np.abs(field) ** 0.5 - 1.6
    pale = np.multiply((1 - (warmth := dice.uniform(0, 0.65)), 1 - 0.4 * warmth, 1), dice.uniform(90, 235))
    shades = np.linspace(pale * dice.uniform(0, 0.6), pale, 256).astype(np.uint8)[:, None]
    return np.asarray(
        cv2.applyColorMap((field * dice.uniform(30, 150) + 150).clip(0, 255).astype(np.uint8), shades)
    )


def _pose(dice: Dice, snapshot: bool) -> Pose:
    """It looks at the place 0. A part of a table is seen from the side of a large picture, so it may lean."""
    if snapshot:
        elevation = dice.choice((dice.uniform(6, 24), dice.uniform(14, 42), dice.uniform(30, 90)))
        distance, roll = dice.scale(100, 500), dice.gauss(0, 7)
        width = dice.uniform(110, 220) if dice.chance(0.3) else dice.uniform(42, 80) + 2000 / distance
        stretch = dice.choice((1, dice.scale(0.7, 1.4), dice.scale(0.55, 1.8)))
        stretch = max(stretch, sin(radians(elevation)) * 0.55)
    else:
        elevation = dice.triangular(32, 83, 58)
        distance, width, stretch = dice.uniform(650, 1500), dice.triangular(44, 98, 74), 1
        roll = dice.gauss(0, elevation * 0.4)
    pose = chip_art.camera_at(0, distance, elevation, 0, width * distance / 39, (0, 0))
    lens = np.diag([stretch**0.5, stretch**-0.5]) @ cv2.getRotationMatrix2D((0, 0), roll, 1)[:, :2]
    return Pose(np.vstack([np.column_stack([lens, (SIZE / 2, SIZE / 2)]), (0, 0, 1)]) @ pose.matrix)


def _is_in_focus(pose: Pose, discs: list[Disc]) -> bool:
    """Whether a stack is about as far away as the place 0. A chip beside the lens would be huge."""
    depths = (pose.matrix[2] @ (disc.place.real, disc.place.imag, disc.height, 1) for disc in discs)
    return all(0.6 < depth / pose.matrix[2, 3] < 1.6 for depth in depths)


def _face(pose: Pose, disc: Disc) -> Shape:
    return Shape.of(pose, disc.place, disc.height, disc.make.diameter)


def _truth(
    pose: Pose, discs: list[Disc], dyes: dict[chip_art.Make, makes.Dyed], owners: Picture, number: int
) -> Truth:
    chips = [disc for disc in reversed(discs) if disc.make in dyes]
    top, under = chips[0], chips[-1]._replace(height=chips[-1].height - chips[-1].make.thickness)
    column = Column.of(pose, top.place, top.height, top.make.diameter, top.make.thickness)
    points = column.top.middle + column.top.offsets(_FACE_POINTS)
    x, y = points.real.round().astype(int), points.imag.round().astype(int)
    inside = (x >= 0) & (x < SIZE) & (y >= 0) & (y < SIZE)
    seen = np.count_nonzero(owners[y[inside], x[inside]] == number) / len(points)
    name, body, _ = dyes[top.make]
    mixed = any(dyes[disc.make].name != name for disc in chips)
    return Truth(
        column,
        [_face(pose, disc) for disc in (*chips, under)],
        name,
        body,
        len(chips) < len(discs),
        mixed,
        seen,
    )
