"""What a program did to the files under one folder, read from the output of strace."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

CALLS = (
    "?open,openat,lseek,write,pwrite64,sendfile,ftruncate,fsync,fdatasync,"
    "?mkdir,mkdirat,?rename,?renameat,renameat2,?unlink,unlinkat,?rmdir"
)
_LINE = re.compile(r"(\d+) +(?:<\.\.\. \w+ resumed>)?(.*)")
_CALL = re.compile(r"(\w+)\((.*)\) += (\d+)(?:<.*>.*)?")
_UNFINISHED = " <unfinished ...>"


@dataclass(frozen=True)
class Create:
    path: PurePath
    folder: bool = False


@dataclass(frozen=True)
class Write:
    path: PurePath
    offset: int
    data: bytes


@dataclass(frozen=True)
class Resize:
    path: PurePath
    size: int


@dataclass(frozen=True)
class Copy:
    path: PurePath
    offset: int
    source: PurePath
    size: int


@dataclass(frozen=True)
class Rename:
    path: PurePath
    to: PurePath


@dataclass(frozen=True)
class Remove:
    path: PurePath


@dataclass(frozen=True)
class Sync:
    path: PurePath
    began: int
    """Where in the trace it was called. It covers only what was done before that."""


Operation = Create | Write | Resize | Copy | Rename | Remove | Sync


def strace(output: Path) -> list[str]:
    """Put this before a command. A call is in `output` before the program goes on from it."""
    whole_data = ["--strings-in-hex=all", "--string-limit=16777216", "--decode-fds=path"]
    quiet = ["--quiet=all", "--signal=none", "--seccomp-bpf"]
    return ["strace", "-f", f"--trace={CALLS}", *whole_data, *quiet, "-A", "-o", str(output)]


def operations(trace: Path, root: Path) -> Iterator[tuple[int, Operation]]:
    """Each call that succeeded, after the position in the trace at which it ended. Paths are under `root`."""
    reader, in_hex = _Reader(root), "".join(f"\\x{byte:02x}" for byte in bytes(root))
    unfinished: dict[str, tuple[int, str]] = {}
    end = 0
    with trace.open() as lines:
        for line in lines:
            end += len(line)
            if not (found := _LINE.match(line)):
                continue
            began, text = unfinished.pop(found[1], (end, ""))
            text += found[2]
            if text.endswith(_UNFINISHED):
                unfinished[found[1]] = began, text.removesuffix(_UNFINISHED)
            elif in_hex in text and (call := _CALL.fullmatch(text)):
                for operation in reader.read(call[1], call[2].split(", "), int(call[3]), began):
                    yield end, operation


class _Reader:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._offsets: dict[int, int] = {}
        """Where each open file will be written next. A file that is appended to has -1."""

    def read(self, call: str, given: list[str], result: int, began: int) -> Iterator[Operation]:
        if not (paths := self._paths(call, given)):
            return
        path = paths[0]
        match call:
            case "open" | "openat":
                flags = given[1 if call == "open" else 2]
                self._offsets[result] = -1 if "O_APPEND" in flags else 0
                yield from [Create(path)] if "O_CREAT" in flags else []
                yield from [Resize(path, 0)] if "O_TRUNC" in flags else []
            case "lseek":
                self._advance(given[0], to=result)
            case "write":
                yield Write(path, self._advance(given[0], by=result), _bytes(given[1])[:result])
            case "pwrite64":
                yield Write(path, int(given[3]), _bytes(given[1])[:result])
            case "sendfile":
                yield Copy(path, self._advance(given[0], by=result), paths[1], result)
            case "ftruncate":
                yield Resize(path, int(given[1]))
            case "fsync" | "fdatasync":
                yield Sync(path, began)
            case "mkdir" | "mkdirat":
                yield Create(path, folder=True)
            case "rename" | "renameat" | "renameat2":
                yield Rename(path, paths[1])
            case _:
                yield Remove(path)

    def _paths(self, call: str, given: list[str]) -> list[PurePath]:
        """Nothing if the call is about a file elsewhere, or one that has been removed."""
        by_descriptor = [_descriptor_path(each) for each in given[:2] if "<" in each]
        by_name = [
            _descriptor_path(before) / _bytes(each).decode()
            for before, each in zip(["", *given], given, strict=False)
            if each.startswith('"') and "write" not in call
        ]
        paths = by_name or by_descriptor
        if "(deleted)" in given[0] or not all(path.is_relative_to(self._root) for path in paths):
            return []
        return [path.relative_to(self._root) for path in paths]

    def _advance(self, descriptor: str, *, by: int = 0, to: int | None = None) -> int:
        number = int(descriptor.partition("<")[0])
        if (offset := self._offsets[number]) >= 0:
            self._offsets[number] = offset + by if to is None else to
        return offset


def _descriptor_path(text: str) -> PurePath:
    return PurePath(_bytes(text.partition("<")[2].partition(">")[0]).decode())


def _bytes(text: str) -> bytes:
    return bytes.fromhex(text.strip('"').replace("\\x", ""))
