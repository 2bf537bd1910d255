// A stand for the Pi and the lamps' driver board, under a lid that sheds a spilt drink.
// The lid's only holes on top are for sealed buttons. The lamps' power jack and the fuse are in its back wall,
// under the eaves. The sides are open below the walls, for air and for the plugs of either a Pi 4 or a Pi 5.

include <assembly.scad>
include <shapes.scad>
include <boards.scad>

plate = 4;
standoff = 5;
lid_thickness = 2.4;
lid_z = 58;  // its underside
wall_z = 31;  // the lower edge of its walls
eaves = 18;
drip_edge = 3;  // hangs from the eaves, so that liquid cannot creep back to the walls
post = 8;

size = [108, 136];
posts = corners(size - [post, post]);
pi_corner = [-43, -57];
driver_centre = [0, 32];
pi_screws = [for (hole = pi_holes) pi_corner + hole];
driver_screws = [for (hole = proto_holes) driver_centre + hole];
board_z = plate + standoff;

//   label, place, hole diameter, depth behind the panel
buttons = [["NEW", [-30, -40], 16.3, 28], ["UNDO", [0, -40], 16.3, 28], ["OFF", [30, -40], 16.3, 28]];
back_wall = size.y / 2 - lid_thickness;  // its inside
sockets = [["5V", [-22, back_wall], 8.2, 20], ["F2A", [22, back_wall], 12.4, 38]];
socket_z = 44;
function in_back_wall(socket) = at([socket[1].x, socket[1].y, socket_z], [-90, 0, 0]);

module base() {
    difference() {
        union() {
            between(0, plate) difference() {
                rounded(size, 3);
                discs(posts, clearance(M3));
                for (y = [24, 32]) translate([size.x / 2 - 5, y]) square([5, 2.4], center = true);  // a cable tie
            }
            standoffs(pi_screws, M2_5, plate, board_z);
            standoffs(driver_screws, M3, plate, board_z);
        }
        between(2, board_z + nudge) {
            discs(pi_screws, pilot(M2_5), 8);
            discs(driver_screws, pilot(M3), 8);
        }
    }
}

// Printed upside down, so its y is reversed and its lettering mirrored.
module lid() {
    top = lid_z + lid_thickness;
    roof = size + 2 * [eaves, eaves];
    module label(words, place) translate(place)
        text(words, size = 5.5, font = "DejaVu Sans:style=Bold", halign = "center", $fn = 4);
    mirror([0, 1, 0]) difference() {
        union() {
            between(0, lid_thickness) difference() {
                rounded(roof, 6);
                for (button = buttons) discs([button[1]], button[2], 24);
            }
            between(0, lid_thickness + drip_edge) difference() {
                rounded(roof, 6);
                rounded(roof - [3.2, 3.2], 4.4);
            }
            between(0, top - wall_z) difference() {
                rounded(size, 3);
                square(size - 2 * [lid_thickness, lid_thickness], center = true);
            }
            between(0, top - plate) intersection() {
                rounded(size, 3);
                for (corner = posts) translate(corner) square(post, center = true);
            }
        }
        between(top - plate - 9, top - plate + nudge) discs(posts, pilot(M3), 8);
        for (socket = sockets) translate([socket[1].x, back_wall - 1, top - socket_z]) rotate([-90, 0, 0])
            cylinder(d = socket[2], h = lid_thickness + 2, $fn = 24);
        between(-nudge, 0.6) {
            for (button = buttons) label(button[0], button[1] - [0, 18]);
            for (socket = sockets) label(socket[0], socket[1] + [0, 6]);
        }
    }
}

module fitting(kind) {
    hole = kind[2] / 2 - 0.2;
    rotate_extrude(convexity = 4) polygon([
        [0, -kind[3]], [hole, -kind[3]], [hole, -3], [hole + 2.5, -3], [hole + 2.5, 0], [hole, 0],
        [hole, lid_thickness], [hole + 1.2, lid_thickness], [hole + 1.2, lid_thickness + 2], [0, lid_thickness + 2],
    ]);
}

pi_place = at([pi_corner.x, pi_corner.y, board_z]);
raised = [0, 0, 60];

assembly([
    printed("base", "#33302e", [at()]),
    printed("lid", "#7a4b2a", [flipped([0, 0, lid_z + lid_thickness])], raised),
    bought("pi", "green", [pi_place]),
    bought("driver", "lightsteelblue", each_at([driver_centre], board_z)),
    bought("button", "#c9a23f", each_at([for (button = buttons) button[1]], lid_z), raised),
    bought("jack", "silver", [in_back_wall(sockets[0])], raised),
    bought("fuse", "#33302e", [in_back_wall(sockets[1])], raised),
    screws(M2_5, 6, each_at(pi_screws, board_z + pcb)),
    screws(M3, 6, each_at(driver_screws, board_z + pcb)),
    screws(M3, 10, each_at(posts, 0, [180, 0, 0])),
    space("plugs", [pi_place]),
]) {
    named("base") base();
    named("lid") lid();
    named("pi") pi();
    named("driver") proto(parts_height = 18);
    named("button") fitting(buttons[0]);
    named("jack") fitting(sockets[0]);
    named("fuse") fitting(sockets[1]);
    named("plugs") pi_plugs();
    screw(M2_5, 6);
    screw(M3, 6);
    screw(M3, 10);
}
