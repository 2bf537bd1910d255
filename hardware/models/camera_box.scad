// The face-up dealing box, with a camera and two lights on a mast above it, and a weighted base below.

include <assembly.scad>
include <shapes.scad>
include <boards.scad>
include <dealing_box.scad>

// The mast is sized for Camera Module 3, which has the narrower view.
// The long side of the picture runs along the card.
field_of_view = 41;  // degrees, across the card
picture_shape = 4 / 3;  // the squarest that the software may ask for
nearest_focus = 100;
sensor_crop = 2 / 3;  // its fastest video mode sees only the middle of the sensor
view_margin = 8;  // round the card
hand_room = 120;

half_view = max(card.x / 2 + view_margin, (card.y / 2 + view_margin) / picture_shape);
camera_distance = ceil(max(half_view / (sensor_crop * tan(field_of_view / 2)), nearest_focus, hand_room));
lens_z = deck_top + camera_distance;
camera_standoff = 4;
head_z = lens_z + lens_front(3) + camera_standoff;  // its underside
head_thickness = 4;

// A glossy card mirrors a light at the point that divides the way to it as their heights do. The lights stand
// far enough out for that point to miss the card.
light_size = [10, 50];  // three LEDs of a 60/m strip
light_x = (card.x / 2 + 5) * (1 + (head_z - deck_top) / camera_distance) + light_size.x / 2;
lights = [[-light_x, 0], [light_x, 0]];

mast_width = 20;
mast_thickness = 10;
mast_foot = 4;
knee = 30;
head_screws = [for (y = [-knee + 7, mast_thickness / 2]) [0, wall_outside + y]];

// The base is wide so that the mast cannot tip it, and heavy so that loading a deck cannot slide it.
base_size = [190, 190];
weight_size = [170, 50, 10];  // steel flat bar
weights = [[0, -28], [0, 28]];
base_floor = 2;
base_thickness = base_floor + weight_size.z + 0.4;
cover_thickness = 2;
base_z = -cover_thickness - base_thickness;  // its underside
foot_size = [12, 3];  // diameter, height
feet = corners(base_size - [16, 16]);
table_screws = [[0, -85], [0, 85]];

module base_outline(ear_hole) {
    difference() {
        rounded(base_size, 8);
        discs(ears, ear_hole, 8);
        discs(table_screws, 4.5);
    }
}

module base() {
    difference() {
        between(0, base_thickness) base_outline(pilot(M3));
        between(base_floor, base_thickness + nudge) for (weight = weights)
            translate(weight) square([weight_size.x + 2, weight_size.y + 1], center = true);
    }
}

// Printed on its side, so that the layers run its whole length.
module mast() {
    difference() {
        between(0, mast_width) polygon([
            [0, mast_foot], [mast_thickness, mast_foot], [mast_thickness, head_z],
            [-knee, head_z], [-knee, head_z - 10], [0, head_z - 10 - knee],
        ]);
        translate([0, 0, mast_width / 2]) {
            for (z = mast_screw_z) translate([-nudge, z, 0]) rotate([0, 90, 0])
                cylinder(d = clearance(M3), h = mast_thickness + 2 * nudge, $fn = 8);
            for (screw = head_screws) translate([screw.y - wall_outside, head_z + nudge, 0]) rotate([90, 0, 0])
                cylinder(d = pilot(M3), h = 8, $fn = 8);
        }
    }
}

// Printed upside down. The shades keep the lights out of the players' eyes.
module head() {
    shade = light_size + [7, 12];
    difference() {
        union() {
            between(0, head_thickness) difference() {
                union() {
                    square([2 * light_x, 28], center = true);
                    rectangle([-mast_width / 2, -wall_outside - mast_thickness], [mast_width / 2, 0]);
                    for (light = lights) translate(light) square(shade, center = true);
                }
                discs(-head_screws, clearance(M3));
                translate([camera_ribbon_edge - 14, 0]) square([4, 19], center = true);
                for (light = lights) translate(light - [0, light_size.y / 2 + 2.4]) square([6, 3], center = true);
            }
            between(head_thickness - nudge, head_thickness + 7) for (light = lights) translate(light) difference() {
                square(shade, center = true);
                square(shade - [3.2, 3.2], center = true);
            }
            standoffs(camera_holes, M2, head_thickness, head_thickness + camera_standoff);
        }
        between(1, head_thickness + camera_standoff + nudge) discs(camera_holes, pilot(M2), 8);
    }
}

// What the lens must see of the top card: its face between the rails, and all four corners.
module sight() {
    translate([0, 0, deck_top]) linear_extrude(camera_distance, scale = 0.01) {
        square(card - [0, 2 * middle_lip + 1], center = true);
        for (corner = corners(card - [index_width, 30 + 2 * corner_lip + 1]))
            translate(corner) square([index_width, 30], center = true);
    }
}

camera_place = flipped([0, 0, head_z - camera_standoff]);

assembly(concat(dealing_box, [
    printed("mast", "#7a4b2a", [at([-mast_width / 2, wall_outside, 0], [90, 0, 90])], lift = [0, 25, 0]),
    printed("head", "#c9a23f", [flipped([0, 0, head_z + head_thickness])], lift = [0, 0, 25]),
    printed("base", "#33302e", [at([0, 0, base_z])], lift = [0, 0, -85]),
    printed("cover", "#2f6b4a", [at([0, 0, -cover_thickness])], lift = [0, 0, -12]),
    bought("weight", "silver", each_at(weights, base_z + base_floor), lift = [0, 0, -72]),
    bought("foot", "black", each_at(feet, base_z - foot_size[1]), lift = [0, 0, -95]),
    screws(M3, 16, each_at(ears, ear_thickness)),
    bought("camera", "green", [camera_place]),
    bought("light", "gold", each_at(lights, head_z - 2)),
    screws(M3, 16, [for (z = mast_screw_z) at([0, wall_outside + mast_thickness, z], [-90, 0, 0])]),
    screws(M3, 10, each_at(head_screws, head_z + head_thickness)),
    screws(M2, 6, [for (place = each_at(camera_holes, camera_pcb)) camera_place * place]),
    space("sight", [at()]),
    space("ribbon", [camera_place]),
])) {
    dealing_box_pieces();
    named("mast") mast();
    named("head") head();
    named("base") base();
    named("cover") between(0, cover_thickness) base_outline(clearance(M3) + 0.3);
    named("weight") between(0, weight_size.z) square([weight_size.x, weight_size.y], center = true);
    named("foot") cylinder(d = foot_size[0], h = foot_size[1]);
    named("camera") camera();
    named("light") between(0, 2) square(light_size, center = true);
    named("sight") sight();
    named("ribbon") translate([camera_ribbon_edge, 0, 0]) rotate([90, 0, 0]) between(-8, 8)
        polygon([[0, -1], [-14.5, -1], [-14.5, -20], [-13.5, -20], [-13.5, -2], [0, -2]]);
    screw(M3, 16);
    screw(M2, 6);
}
