"""The files in hardware/downloads/ must be what the sources give today. `make hardware` makes them again."""

from io import BytesIO
from zipfile import ZipFile

import pypdfium2
import pytest
import trimesh

from hardware import layout
from hardware.export import BUILDS
from tests.hardware.circuit import HARDWARE
from tests.hardware.solids import assembly, solid

DOWNLOADS = HARDWARE / "downloads"
SAME = 0.5  # cubic millimetres


def stale_pieces(build, model):
    """By shape, because OpenSCAD does not always write the same triangles."""
    files = {f"{name}-x{len(model.bill[name].places)}.stl": name for name in model.printed}
    with ZipFile(DOWNLOADS / f"{build}.zip") as archive:
        stale = files.keys() ^ set(archive.namelist())
        for file in files.keys() - stale:
            kept = solid(trimesh.load_mesh(BytesIO(archive.read(file)), file_type="stl"))
            fresh = solid(model.mesh(files[file]))
            if (kept - fresh).volume() + (fresh - kept).volume() > SAME:
                stale.add(file)
    return stale


@pytest.mark.parametrize("build", BUILDS)
def test_the_zip_has_today_s_pieces(build):
    assert stale_pieces(build, assembly(build)) == set(), "run `make hardware`"


def test_a_stale_zip_is_caught():
    stale = stale_pieces("camera-box-poker", assembly("camera-box-bridge"))
    assert "body-x1.stl" in stale and "gate-x1.stl" not in stale


def pictures(pdf):
    with pypdfium2.PdfDocument(pdf) as pages:
        return [page.render(scale=0.5).to_pil().tobytes() for page in pages]


def test_the_layouts_are_today_s_and_nothing_else_is_kept(tmp_path):
    layout.write_all(tmp_path)
    stale = [pdf.name for pdf in tmp_path.iterdir() if pictures(pdf) != pictures(DOWNLOADS / pdf.name)]
    assert stale == [], "run `make hardware`"
    expected = {pdf.name for pdf in tmp_path.iterdir()} | {f"{build}.zip" for build in BUILDS}
    assert {path.name for path in DOWNLOADS.glob("[!.]*")} == expected
