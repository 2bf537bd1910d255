"""Packing a folder as a .deb. It needs neither root nor dpkg, so any Linux can do it. See deb(5)."""

import gzip
import hashlib
import io
import tarfile
from pathlib import Path

CONTROL = "DEBIAN"


def pack(tree: Path, deb: Path, time: int) -> None:
    """`tree` is laid out as for `dpkg-deb --build`. Every file is given to root, and dated `time`."""
    payload = [path for path in sorted(tree.rglob("*")) if not path.is_relative_to(tree / CONTROL)]
    sums = (
        f"{hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()}  {path.relative_to(tree)}\n"
        for path in payload
        if path.is_file() and not path.is_symlink()
    )
    (tree / CONTROL / "md5sums").write_text("".join(sums))
    members = {
        "debian-binary": b"2.0\n",
        "control.tar.gz": _tar(tree / CONTROL, sorted((tree / CONTROL).iterdir()), time),
        "data.tar.gz": _tar(tree, payload, time),
    }
    with deb.open("wb") as archive:
        archive.write(b"!<arch>\n")
        for name, data in members.items():
            archive.write(f"{name:16}{time:<12}{0:<6}{0:<6}{100644:<8}{len(data):<10}`\n".encode())
            archive.write(data + b"\n" * (len(data) % 2))


def _tar(top: Path, paths: list[Path], time: int) -> bytes:
    def plain(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.mode = 0o777 if entry.issym() else 0o755 if entry.isdir() or entry.mode & 0o100 else 0o644
        entry.mtime, entry.uid, entry.gid, entry.uname, entry.gname = time, 0, 0, "root", "root"
        return entry

    packed = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=time) as stream,
        tarfile.open(fileobj=stream, mode="w", format=tarfile.GNU_FORMAT) as tar,
    ):
        tar.add(top, ".", recursive=False, filter=plain)
        for path in sorted(paths, key=Path.is_symlink):  # dpkg wants links after what they point to
            tar.add(path, f"./{path.relative_to(top)}", recursive=False, filter=plain)
    return packed.getvalue()
