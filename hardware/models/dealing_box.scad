// The sprung dealing box that both shoes are built on.
//
// Four springs lift a follower, which presses the deck against two rails. A finger slides the top card out
// towards +x, between the rails and the two horns of the gate; the horns stop every card under it. The deck
// goes in from the open back. The origin is on the underside, below the middle of the deck.

cards = "poker";  // or "bridge"
card_thickness = 0.32;  // a deck's height over 52
card = [cards == "bridge" ? 57.2 : 63.5, 88.9];
assert(cards == "poker" || cards == "bridge", "cards must be \"poker\" or \"bridge\".");

slot = card_thickness + 0.1;  // as it is set on assembly: one card and a sheet of paper
gate_travel = 1.5;  // each way
corner_lip = 2.5;  // how much of the card a rail covers where the index is
middle_lip = 6;
index_width = 13;
horn = 7;  // how much of each end of the card the gate stops

spring_diameter = 10;
spring_well = 12;
springs = corners([card.x - 18, card.y - 22]);

box_floor = spring_well + 2;
follower_thickness = 5;
deck_height = 52 * card_thickness;
deck_top = box_floor + follower_thickness + deck_height + 4;  // the follower gives 4 more, for loading
follower_top = deck_top - deck_height;

wall = 12;
wall_inside = card.y / 2 + 0.5;
wall_outside = wall_inside + wall;
wall_middle = wall_inside + wall / 2;
trunnion = 3;  // how far the follower reaches into each wall

gate_thickness = 3;
gate_face = card.x / 2 + gate_thickness;
gate_screw_z = deck_top - 16;
washer = 0.5;
rail_thickness = 3;
rail_screws = [[-18, wall_middle], [18, wall_middle]];
ear_thickness = 6;
ears = corners([card.x - 12, 2 * wall_outside + 12]);
mast_screw_z = [10, deck_top - 8];  // in both walls, so the mast can stand at either end

module both_ends() {
    children();
    rotate(180) children();
}

module body() {
    groove = [follower_thickness + 1, 2 * (wall_inside + trunnion + 0.5)];
    difference() {
        union() {
            between(0, box_floor) square([card.x, 2 * wall_outside], center = true);
            between(0, deck_top) difference() {
                square([card.x, 2 * wall_outside], center = true);
                square([card.x + 1, 2 * wall_inside], center = true);
                square(groove, center = true);
            }
            between(0, ear_thickness) difference() {
                for (ear = ears) hull() {
                    discs([ear], 11);
                    translate([ear.x, sign(ear.y) * wall_middle]) square([11, 1], center = true);
                }
                discs(ears, clearance(M3));
            }
        }
        between(box_floor - spring_well, box_floor + nudge) discs(springs, spring_diameter + 1.4, 16);
        between(deck_top - 9, deck_top + nudge) both_ends() discs(rail_screws, pilot(M3), 8);
        translate([card.x / 2, 0, 0]) rotate([90, 0, 90]) between(-9, nudge)
            discs([[-wall_middle, gate_screw_z], [wall_middle, gate_screw_z]], pilot(M3), 8);
        both_ends() rotate([90, 0, 0]) between(wall_outside - 7, wall_outside + nudge)
            discs([for (z = mast_screw_z) [0, z]], pilot(M3), 8);
    }
}

// Printed with the card's side down. It rides on two trunnions, so that it can tilt without jamming.
module follower() {
    difference() {
        union() {
            between(0, follower_thickness) {
                rounded(card - [0.8, 0.4], 3);
                translate([-card.x / 2, 0]) rounded([36, 40], 8);  // the tail, to press when loading
            }
            translate([0, 0, follower_thickness / 2]) rotate([90, 22.5, 0]) cylinder(
                d = follower_thickness / cos(22.5) - nudge, h = 2 * (wall_inside + trunnion), center = true, $fn = 8
            );
        }
        between(2, follower_thickness + nudge) discs(springs, spring_diameter + 0.8, 16);
    }
}

// Printed with the card's side down. The lip narrows at the corners to leave the indices in view.
module rail() {
    wide = card.x / 2 - index_width - 1;
    lip = [
        [wide - 4, card.y / 2 - middle_lip],
        [wide, card.y / 2 - corner_lip],
        [gate_face, card.y / 2 - corner_lip],
        [gate_face, wall_outside],
    ];
    between(0, rail_thickness) difference() {
        polygon(concat(lip, [for (i = [len(lip) - 1:-1:0]) [-lip[i].x, lip[i].y]]));
        discs(rail_screws, clearance(M3));
    }
}

// Only the horns come up to the card, so one that sags under the finger still clears the middle.
module gate() {
    top = deck_top - slot;
    edge = [
        [card.y / 2 - horn - 12, top - 4],
        [card.y / 2 - horn, top],
        [wall_outside, top],
        [wall_outside, 2 * gate_travel],
    ];
    between(0, gate_thickness) difference() {
        polygon(concat(edge, [for (i = [len(edge) - 1:-1:0]) [-edge[i].x, edge[i].y]]));
        for (y = [-wall_middle, wall_middle]) hull()
            discs([[y, gate_screw_z - gate_travel], [y, gate_screw_z + gate_travel]], clearance(M3));
    }
}

module spring() {
    between(box_floor - spring_well, follower_top - 2) difference() {
        circle(d = spring_diameter, $fn = 12);
        circle(d = spring_diameter - 1, $fn = 12);
    }
}

// The top card, from the deck to where it is picked up.
module card_path(length) {
    between(deck_top - card_thickness, deck_top) translate([length / 2, 0]) rounded(card + [length, 0], 3.2);
}

module dealing_box_pieces() {
    named("body") body();
    named("follower") follower();
    named("rail") rail();
    named("gate") gate();
    named("spring") spring();
    named("deck") between(follower_top, deck_top) rounded(card, 3.2);
    named("card-path") card_path(200);
    named("loading-path") between(follower_top, deck_top) translate([-card.x, 0]) rounded(card, 3.2);
    named("washer") if (!explode) between(0, washer) difference() {
        circle(d = 7);
        circle(d = 3.2);
    }
    screw(M3, 10);
}

gate_fixings = [for (y = [-wall_middle, wall_middle]) at([gate_face, y, gate_screw_z], [0, 90, 0])];

dealing_box = [
    printed("body", "#7a4b2a", [at()]),
    printed("follower", "#33302e", [flipped([0, 0, follower_top])], lift = [0, 0, 28]),
    printed("rail", "#c9a23f", [for (turn = [0, 180]) at([0, 0, deck_top], [0, 0, turn])], lift = [0, 0, 55]),
    printed("gate", "#c9a23f", [at([card.x / 2, 0, 0], [90, 0, 90])], lift = [22, 0, 0]),
    bought("spring", "silver", each_at(springs, 0), lift = [0, 0, 12]),
    bought("deck", "ivory", [at()], lift = [-85, 0, 30]),
    bought("washer", "silver", gate_fixings),
    screws(M3, 10, [for (place = gate_fixings) place * at([0, 0, washer])]),
    screws(M3, 10, each_at(concat(rail_screws, -rail_screws), deck_top + rail_thickness)),
    space("card-path", [at()]),
    space("loading-path", [at()]),
];
