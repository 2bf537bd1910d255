"""Learning a deck from one picture of each card, storing it and reading it. Period decks have no index."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

import numpy as np
from pydantic import Base64Bytes, BaseModel, Field, ValidationError, field_validator

from faro_table.errors import Malformed, Refused
from faro_table.files import read_text, write_atomically
from faro_table.game.cards import DECK, Card
from faro_table.state_file import StateFile
from faro_table.vision.face_match import FaceInk, FaceMatch, KnownFace, KnownFaces, are_whole_cards
from faro_table.vision.ink import InkImage
from faro_table.vision.outline import FACE, Outline, clearest_outline, find_outlines
from faro_table.vision.pictures import Picture, decode_picture, jpeg
from faro_table.vision.places import IndexPlace
from faro_table.vision.recognizer import Guess, Reading

_PLAUSIBLE = 0.4  # An outline whose rough distance from every face is greater holds no card of the deck.
_MAX_UNFIT = 3  # Comparing is slow, so it stops after this many outlines that fit no card.
_INDEXED = 0.1  # A deck has indices if the recogniser names this share of it. Chance names far fewer.


class PictureReader(Protocol):
    """Names the card in a picture: the recogniser, or a taught deck."""

    def read(self, picture: Picture, hint: tuple[IndexPlace, ...] | None = None, /) -> Reading: ...


@dataclass(frozen=True, slots=True, eq=False)
class TaughtDeck:
    faces: Mapping[Card, Picture]  # Each card is laid flat.
    indexed: bool  # The recogniser can read these cards, so the faces are used only when it cannot.


class DeckFile(BaseModel):
    """A taught deck on disk, with a small JPEG of each card."""

    kind: Literal["faro-table taught deck"]
    format: Literal[1] = 1
    indexed: bool
    faces: dict[str, Base64Bytes] = Field(min_length=1, max_length=len(DECK))

    @field_validator("faces")
    @classmethod
    def _whole_faces(cls, faces: dict[str, bytes]) -> dict[str, bytes]:
        with suppress(Malformed):
            if all(Card.parse(name) and decode_picture(faces[name]).shape[1::-1] == FACE for name in faces):
                return faces
        raise ValueError("a face is damaged")

    @staticmethod
    def of(deck: TaughtDeck) -> "DeckFile":
        faces = {str(card): b64encode(jpeg(face, max(FACE), quality=88)) for card, face in deck.faces.items()}
        return DeckFile(kind="faro-table taught deck", indexed=deck.indexed, faces=faces)

    def deck(self) -> TaughtDeck:
        faces = {Card.parse(name): decode_picture(data) for name, data in self.faces.items()}
        return TaughtDeck(faces, self.indexed)


def save_deck(deck: TaughtDeck, path: Path) -> None:
    """Write a deck file for the user to keep. Raises OSError."""
    write_atomically(path, StateFile(path, DeckFile).as_bytes(DeckFile.of(deck)))


def load_deck(path: Path) -> TaughtDeck:
    """Read a deck file that the user has named. A bad one is refused, and is left where it is."""
    text = read_text(path)
    try:
        return DeckFile.model_validate_json(text).deck()
    except ValidationError as error:
        if [(fault["loc"], fault["type"]) for fault in error.errors()][:1] == [
            (("format",), "literal_error")
        ]:
            raise Malformed(f"{path} is from a newer Faro Table. Update, or teach the deck again.") from None
    raise Malformed(f'{path} is damaged, or not a whole taught deck. Make one with "faro-table deck teach".')


def learn(pictures: Iterable[tuple[Card, Picture]], recognizer: PictureReader) -> TaughtDeck:
    """Keep the clearest picture of each card. Refuses a deck whose cards it could not then tell apart."""
    clearest: dict[Card, tuple[float, Picture]] = {}
    named = []
    for card, picture in pictures:
        named.append(recognizer.read(picture).rank is card.rank)
        outline = clearest_outline(picture)
        if card not in clearest or outline.clarity > clearest[card][0]:
            clearest[card] = (outline.clarity, outline.lay_flat(picture))
    if not named:
        raise Refused("There is no card to learn. Give a picture of each card.")
    deck = TaughtDeck(
        {card: face for card, (_, face) in clearest.items()}, sum(named) >= _INDEXED * len(named)
    )
    if not deck.indexed:
        _check(deck)
    return deck


def relearn(deck: TaughtDeck, pictures: Iterable[tuple[Card, Picture]]) -> TaughtDeck:
    """The deck with new pictures of some cards. It is refused as in `learn`."""
    faces = {card: clearest_outline(picture).lay_flat(picture) for card, picture in pictures}
    deck = TaughtDeck({**deck.faces, **faces}, deck.indexed)
    if not deck.indexed:
        _check(deck)
    return deck


def _check(deck: TaughtDeck) -> None:
    known = KnownFaces((card, KnownFace.of(face)) for card, face in deck.faces.items())
    for card, face in deck.faces.items():
        match = known.compare(FaceInk.of(face))
        if not (match.fits and InkImage.of(face).printed):
            raise Refused(f"The picture of the {card.words} shows no whole card. Take it again, uncovered.")
        if lookalike := match.lookalike:
            raise Refused(
                f"The {match.cards[0].words} and the {lookalike.words} look the same. "
                "Check those two pictures."
            )


class TaughtReader:
    """Reads one taught deck. If the deck has indices, the recogniser's answer comes first."""

    def __init__(self, deck: TaughtDeck, recognizer: PictureReader) -> None:
        faces = {card: KnownFace.of(face) for card, face in deck.faces.items()}
        self._faces = FaceReader(KnownFaces(faces.items()))
        self._whole_cards = are_whole_cards(faces.values())
        self._recognizer = recognizer if deck.indexed else None

    def read(self, picture: Picture, hint: tuple[IndexPlace, ...] | None = None, /) -> Reading:
        if self._recognizer is None:
            return self._faces.read(picture, hint is not None)
        by_index = self._recognizer.read(picture, hint)
        if by_index.rank or by_index.conflict or by_index.mirrored or not self._whole_cards:
            return by_index
        by_face = self._faces.read(picture, hint is not None)
        disputed = any(guess.confidence > 0.5 and guess.card != by_face.card for guess in by_index.guesses)
        return by_face if by_face.card and not disputed else by_index


class FaceReader:
    """Finds a whole card in a picture, and names it by the known face that it matches."""

    def __init__(self, known: KnownFaces) -> None:
        self._known = known
        self._last: tuple[tuple[int, ...], Outline] | None = None

    def read(self, picture: Picture, fixed_rig: bool) -> Reading:
        there = None
        if fixed_rig and self._last and self._last[0] == picture.shape:
            there = self._known.compare(FaceInk.of(self._last[1].lay_flat(picture)))
            if there.fits:  # In a box the next card lies where the last did, and a hand may hide its edges.
                return _reading(there)
        fitting: list[tuple[Outline, FaceMatch]] = []
        unfit: list[FaceMatch] = []
        for outline, face_ink in self._candidates(picture):
            if len(unfit) < _MAX_UNFIT and not any(outline.overlaps(other) for other, _ in fitting):
                match = self._known.compare(face_ink)
                if match.fits:
                    fitting.append((outline, match))
                else:
                    unfit.append(match)
        if not fitting:
            return _reading(unfit[0]) if unfit else Reading()
        if len(cards := dict.fromkeys(match.cards[0] for _, match in fitting)) > 1:
            return Reading(None, 0.5, tuple(Guess(card, 0.5) for card in cards)[:3], conflict=True)
        outline, match = fitting[0]
        if match.sure:
            self._last = (picture.shape, outline)
        return _reading(match)

    def _candidates(self, picture: Picture) -> list[tuple[Outline, FaceInk]]:
        """Places that may hold a card of this deck, the likeliest first."""
        found = find_outlines(picture)
        outlines = [
            *found,
            *(outline.sideways() for outline in found[:2] if outline.slanting),
            Outline.of_whole(picture),
        ]
        face_inks = [FaceInk.of(outline.lay_flat(picture)) for outline in outlines]
        distances = [float(self._known.distances(face_ink).min()) for face_ink in face_inks]
        plausible = [i for i in np.argsort(distances, kind="stable") if distances[i] < _PLAUSIBLE]
        return [(outlines[i], face_inks[i]) for i in plausible]


def _reading(match: FaceMatch) -> Reading:
    best, *others = match.cards
    confidence = match.confidence
    guesses = (
        Guess(best, confidence),
        *(Guess(card, min(confidence, 1 - confidence) / 2) for card in others),
    )
    return Reading(best if match.sure else None, confidence, guesses)
