"""Draw the build guide's pictures on a display: `python -m hardware.pictures BUILD PICTURES`."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageChops, ImageOps

from hardware.openscad import Model

# A model's views stand side by side. Each is: how far it is pulled apart, and the camera's tilt and turn.
VIEWS = {
    "camera_box": [(0, 68, 50), (1, 62, 40)],
    "rfid_shoe": [(0, 58, 25), (1, 64, 25)],
    "casekeeper": [(0, 76, 32), (1, 52, 12)],
    "controller": [(0, 58, 25), (1, 80, 155)],
}
WIRING = ("lamp-power", "strip", "plain-lamps", "rfid-shoe", "buttons", "modules")
GUTTER = 60


def render(name: str, explode: int, tilt: int, turn: int, scratch: Path) -> Image.Image:
    options = [f"--camera=0,0,0,{tilt},0,{turn},500", "--viewall", "--autocenter", "--projection=ortho"]
    options += ["--imgsize=1800,1800", "--colorscheme=Nature"]
    Model(name, {"explode": str(explode)}).picture(scratch / "view.png", options)
    view = Image.open(scratch / "view.png").convert("RGB")
    background = Image.new("RGB", view.size, view.getpixel((0, 0)))
    drawn = ImageChops.difference(view, background).convert("L").point(lambda level: 255 if level else 0)
    return Image.composite(view, Image.new("RGB", view.size, "white"), drawn).crop(drawn.getbbox())


def side_by_side(views: list[Image.Image]) -> Image.Image:
    height = max(view.height for view in views)
    sheet = Image.new("RGB", (sum(view.width + GUTTER for view in views) - GUTTER, height), "white")
    left = 0
    for view in views:
        sheet.paste(view, (left, (height - view.height) // 2))
        left += view.width + GUTTER
    return ImageOps.expand(sheet, GUTTER // 2, "white")


def save_small(picture: Image.Image, path: Path, size: tuple[int, int]) -> None:
    picture = picture.convert("RGB")
    picture.thumbnail(size, Image.Resampling.LANCZOS)
    picture.quantize(96, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("pictures", type=Path)
    folders = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        for name, views in VIEWS.items():
            sheet = side_by_side([render(name, *view, scratch) for view in views])
            save_small(sheet, folders.pictures / f"build-{name.replace('_', '-')}.png", (1100, 640))
        layout = Path(__file__).parent / "downloads" / "layout.pdf"
        subprocess.run(
            ["pdftoppm", "-png", "-r", "60", "-singlefile", layout, scratch / "layout"], check=True
        )
        save_small(Image.open(scratch / "layout.png"), folders.pictures / "build-layout.png", (840, 420))
    for name in WIRING:
        diagram = Image.open(folders.build / "wiring" / f"{name}.png")
        save_small(diagram, folders.pictures / f"wiring-{name}.png", (1600, 900))


if __name__ == "__main__":
    main()
