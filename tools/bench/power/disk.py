"""A disk that keeps only what POSIX promises, which is less than ext4 keeps.

A file's contents are safe once the file is synced. Its name is safe once its folder is. At a cut, each change
that is not safe may be there, be missing, or be torn, whatever became of the others. Only a rename is atomic.
"""

from dataclasses import dataclass, field
from pathlib import Path, PurePath
from random import Random

from tools.bench.power.trace import Copy, Create, Operation, Remove, Rename, Resize, Sync, Write

SECTOR = 512


@dataclass(eq=False)
class File:
    """Or a folder."""

    folder: bool = False
    safe: bytearray = field(default_factory=bytearray)
    unsafe: list[tuple[int, Write | Resize]] = field(default_factory=list)
    size: int = 0

    def contents(self, random: Random | None = None) -> bytearray:
        """As the program sees them, or with `random` as a cut leaves them."""
        data = self.safe.copy()
        chance = random.choice([0, 0.5, 0.9, 1]) if random else 1
        for _, change in self.unsafe:
            if not random or random.random() < chance:
                _apply(change, data)
            elif isinstance(change, Write) and random.random() < chance:
                _apply(_torn(change, data, random), data)
        return data


Name = tuple[File, str]
"""A folder, and a name in it."""


@dataclass(frozen=True, eq=False)
class Naming:
    """A file is made, renamed or removed."""

    at: int
    file: File
    old: Name | None
    new: Name | None

    def apply(self, names: dict[Name, File]) -> None:
        if self.old and names.get(self.old) is self.file:
            del names[self.old]
        if self.new:
            names[self.new] = self.file


class Disk:
    def __init__(self) -> None:
        self._root = File(folder=True)
        self._names: dict[Name, File] = {}
        self._safe_names: dict[Name, File] = {}
        self._unsafe_names: list[Naming] = []

    def do(self, at: int, operation: Operation) -> None:
        path = operation.path
        match operation:
            case Create(folder=folder):
                if self._name(path) not in self._names:
                    self._rename(Naming(at, File(folder), None, self._name(path)))
            case Rename(to=to):
                self._rename(Naming(at, self._file(path), self._name(path), self._name(to)))
            case Remove():
                self._rename(Naming(at, self._file(path), self._name(path), None))
            case Copy(offset=offset, source=source, size=size):
                self.do(at, Write(path, offset, bytes(self._file(source).contents()[offset : offset + size])))
            case Write(offset=offset, data=data):
                file = self._file(path)
                offset = file.size if offset < 0 else offset
                file.unsafe.append((at, Write(path, offset, data)))
                file.size = max(file.size, offset + len(data))
            case Resize(size=size):
                file = self._file(path)
                file.unsafe.append((at, operation))
                file.size = size
            case Sync(began=began):
                self._sync(self._file(path), began)

    def files(self, random: Random | None = None) -> dict[PurePath, bytes | None]:
        """As the program sees them, or with `random` as a cut leaves them. A folder has None."""
        names, chance = self._safe_names.copy(), random.choice([0, 0.5, 1]) if random else 1
        for naming in self._unsafe_names:
            if not random or random.random() < chance:
                naming.apply(names)
        found: dict[PurePath, bytes | None] = {}
        folders = [(PurePath(), self._root)]
        for path, folder in folders:
            for (parent, name), file in names.items():
                if parent is folder:
                    found[path / name] = None if file.folder else bytes(file.contents(random))
                    folders += [(path / name, file)] if file.folder else []
        return found

    def cut(self, into: Path, random: Random) -> None:
        into.mkdir()
        for path, data in self.files(random).items():
            if data is None:
                (into / path).mkdir()
            elif path.name.endswith("-shm"):  # it is written through memory, which strace cannot see
                (into / path).write_bytes(random.choice([data, random.randbytes(len(data))]))
            else:
                (into / path).write_bytes(data)

    def _name(self, path: PurePath) -> Name:
        return self._file(path.parent), path.name

    def _file(self, path: PurePath) -> File:
        return self._names[self._name(path)] if path.name else self._root

    def _rename(self, naming: Naming) -> None:
        naming.apply(self._names)
        self._unsafe_names.append(naming)

    def _sync(self, file: File, began: int) -> None:
        while file.unsafe and file.unsafe[0][0] < began:
            _apply(file.unsafe.pop(0)[1], file.safe)
        in_folder = {
            naming.file: naming.at
            for naming in self._unsafe_names
            if naming.at < began and file in [name[0] for name in (naming.old, naming.new) if name]
        }
        for naming in self._unsafe_names.copy():
            if naming.at <= in_folder.get(naming.file, -1):  # with the earlier names of the same file
                naming.apply(self._safe_names)
                self._unsafe_names.remove(naming)


def _apply(change: Write | Resize, data: bytearray) -> None:
    end = change.size if isinstance(change, Resize) else change.offset + len(change.data)
    data.extend(bytes(max(0, end - len(data))))
    if isinstance(change, Resize):
        del data[end:]
    else:
        data[change.offset : end] = change.data


def _torn(write: Write, before: bytearray, random: Random) -> Write:
    """Each sector of it is new, old, zeros or noise, and it stops at any byte."""
    data = b""
    while (start := len(data)) < len(write.data):
        offset = write.offset + start
        new = write.data[start : start + SECTOR - offset % SECTOR]
        old = bytes(before[offset : offset + len(new)]).ljust(len(new), b"\0")
        data += random.choice([new, new, old, bytes(len(new)), random.randbytes(len(new))])
    return Write(write.path, write.offset, data[: random.choice([len(data), random.randint(0, len(data))])])
