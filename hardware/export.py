"""Pack each build's printed pieces as STL files in a zip: `python -m hardware.export FOLDER [BUILD ...]`."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hardware.openscad import Model, ModelError

BUILDS = {
    "camera-box-poker": Model("camera_box", {"cards": '"poker"'}),
    "camera-box-bridge": Model("camera_box", {"cards": '"bridge"'}),
    "rfid-shoe-poker": Model("rfid_shoe", {"cards": '"poker"'}),
    "rfid-shoe-bridge": Model("rfid_shoe", {"cards": '"bridge"'}),
    "casekeeper": Model("casekeeper"),
    "controller": Model("controller"),
}


def export(model: Model, folder: Path) -> None:
    """A file's name ends in the number of copies to print, as in `rail-x2.stl`."""
    folder.mkdir(parents=True, exist_ok=True)
    for piece in model.bill():
        if piece.kind == "printed":
            model.export(piece.name, folder / f"{piece.name}-x{len(piece.places)}.stl")


def pack(model: Model, path: Path) -> None:
    """The zip holds no dates, so the same pieces give the same bytes."""
    with TemporaryDirectory() as folder:
        export(model, Path(folder))
        with ZipFile(path, "w") as archive:
            for stl in sorted(Path(folder).iterdir()):
                archive.writestr(ZipInfo(stl.name), stl.read_bytes(), ZIP_DEFLATED, compresslevel=9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("builds", nargs="*", help=f"any of {', '.join(BUILDS)}; all of them by default")
    asked = parser.parse_args()
    if unknown := set(asked.builds) - set(BUILDS):
        parser.error(f"there is no build called {min(unknown)}")
    asked.folder.mkdir(parents=True, exist_ok=True)
    for build in asked.builds or BUILDS:
        path = asked.folder / f"{build}.zip"
        try:
            pack(BUILDS[build], path)
        except ModelError as error:
            sys.exit(str(error))
        print(path)


if __name__ == "__main__":
    main()
