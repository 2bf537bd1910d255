"""What a busy table does to the hardware, worked out from the meshes. Forces are newtons."""

import math

import numpy as np
import pytest
from manifold3d import Manifold, OpType

from tests.hardware.solids import assembly

CAMERA_BOXES = ["camera-box-poker", "camera-box-bridge"]
BASE = {"base", "cover", "weight", "foot"}

PLASTIC, STEEL = 1.24e-6, 7.85e-6  # kilograms in a cubic millimetre
SKIN, INFILL = 0.8, 0.15  # a print is solid only at its surface
GRIP = 0.5  # rubber feet on cloth or wood
SPRINGS = 6  # with a full deck
LOADING = 2 * 0.35 * SPRINGS  # the deck rubs on the rails and on the follower
KNOCK = 5  # a sleeve or a ribbon that catches the head
DIRECTIONS = [np.array([math.cos(turn), math.sin(turn)]) for turn in np.radians(range(0, 360, 15))]


class Standing:
    """Some pieces of the camera box, on a table. Only the plastic and the steel bars are weighed."""

    def __init__(self, box, names, on):
        loads = []
        for name in names & {*box.printed, "weight"}:
            mesh = box.mesh(name)
            skin = min(mesh.volume, mesh.area * SKIN)
            mass = (
                mesh.volume * STEEL if name == "weight" else (skin + INFILL * (mesh.volume - skin)) * PLASTIC
            )
            loads += [
                (9.81 * mass, np.array(place) @ [*mesh.center_mass, 1]) for place in box.bill[name].places
            ]
        self.weight = sum(force for force, _ in loads)
        self.centre = sum(force * point[:2] for force, point in loads) / self.weight
        self.table = min(copy.bounding_box()[2] for copy in box.copies(on))
        self.supports = (
            [point[:2] for point in box.points(on)] if on == "foot" else box.mesh(on).vertices[:, :2]
        )

    def _edges(self):
        """For each way that it could tip: that direction, and how far out the last support is."""
        return [(way, max(np.dot(self.supports, way))) for way in DIRECTIONS]

    def tipping_force(self, height):
        """The least sideways push at this height that lifts a foot."""
        return min(
            self.weight * (edge - self.centre @ way) / (height - self.table) for way, edge in self._edges()
        )

    def bears(self, force, point):
        """Whether it stays down under a press on this point."""
        return all(
            force * (point @ way - edge) < self.weight * (edge - self.centre @ way)
            for way, edge in self._edges()
        )


def faults(box, standing):
    tail = np.array([box.bounds("follower")[0, 0], 0])
    found = {
        "a knock tips it": standing.tipping_force(box.bounds("head")[1, 2]) < KNOCK,
        "loading tips it": not standing.bears(2 * SPRINGS, tail)
        or standing.tipping_force(box.bounds("deck")[1, 2]) < 2 * LOADING,
        "it slides": GRIP * standing.weight < 1.5 * max(LOADING, KNOCK),
    }
    return {fault for fault, there in found.items() if there}


@pytest.mark.parametrize("build", CAMERA_BOXES)
def test_the_camera_box_neither_tips_nor_slides(build):
    box = assembly(build)
    assert faults(box, Standing(box, set(box.bill), on="foot")) == set()


def test_it_needs_both_the_base_and_the_steel():
    box = assembly("camera-box-poker")
    for left_out, on in ((BASE, "body"), ({"weight"}, "foot")):
        standing = Standing(box, set(box.bill) - left_out, on)
        assert faults(box, standing) == {"a knock tips it", "loading tips it", "it slides"}


def wetted(controller, cover, slant):
    """The electrical parts that liquid reaches, falling at this many degrees from upright, from any side."""

    def shadow(shape, way):
        lean = way * math.tan(math.radians(slant))
        return shape.transform([[1, 0, lean[0], 0], [0, 1, lean[1], 0], [0, 0, 1, 0]]).project()

    roof = Manifold.batch_boolean([copy for name in cover for copy in controller.copies(name)], OpType.Add)
    wet = set()
    for way in DIRECTIONS[::3]:
        dry = shadow(roof, way)
        for name in ("pi", "driver", "jack", "fuse"):
            if (shadow(controller.copies(name)[0], way) - dry).area() > 0.01:
                wet.add(name)
    return wet


@pytest.mark.parametrize("slant", [0, 15, 30])
def test_a_spill_from_above_reaches_nothing_electrical(slant):
    assert wetted(assembly("controller"), ("lid", "button"), slant) == set()


def test_an_empty_button_hole_or_a_splash_from_the_side_is_caught():
    assert "pi" in wetted(assembly("controller"), ("lid",), 0)
    assert "pi" in wetted(assembly("controller"), ("lid", "button"), 60)


@pytest.mark.parametrize("name", ["jack", "fuse"])
def test_no_socket_faces_up(name):
    (place,) = assembly("controller").bill[name].places
    assert (np.array(place) @ [0, 0, 1, 0])[2] == pytest.approx(0)
