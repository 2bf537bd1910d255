// The boards that are bought: outlines, holes and the room that their components take.
// Each lies with its underside on z = 0. Clones vary, so measure yours before printing.

pcb = 1.6;

// Raspberry Pi 4 or 5, from the corner by the power socket. The pins are at +y, USB at +x.
pi_size = [85, 56];
pi_holes = [for (x = [3.5, 61.5], y = [3.5, 52.5]) [x, y]];

module pi() {
    between(0, pcb) difference() {
        square(pi_size);
        discs(pi_holes, 2.7);
    }
    between(pcb, pcb + 16) rectangle([67, 2], [88, 54]);  // USB and Ethernet
    between(pcb, pcb + 14) rectangle([8, 7], [58, 47]);  // a heat sink or the Active Cooler
    between(pcb, pcb + 8.5) rectangle([7.1, 50], [57.9, 55]);
}

module pi_plugs() {
    between(-1, 8) rectangle([4.5, -30], [18, 0]);  // power
    between(1, 19) rectangle([88, 1], [120, 55]);  // USB
    between(pcb + 8.5, pcb + 28) rectangle([7.1, 50], [57.9, 55]);  // jumper wires
    between(-2, 0) rectangle([-20, 22], [10, 34]);  // the microSD card
}

// A half-size solderable breadboard (Adafruit Perma-Proto), from its centre.
proto_size = [81.3, 50.8];
proto_holes = [[-36.83, 0], [36.83, 0]];

module proto(parts_height) {
    between(0, pcb) difference() {
        rounded(proto_size, 3);
        discs(proto_holes, 3.2);
    }
    between(pcb, pcb + parts_height) square([66, 20], center = true);
}

// The common 60 x 40 RC522 module, from the middle of its pin end. The antenna is at +x.
rc522_size = [60, 40];
rc522_holes = [[16, -17], [16, 17], [53, -12.5], [53, 12.5]];
rc522_antenna = [22, 60];  // from, to

module rc522() {
    between(0, pcb) difference() {
        rectangle([0, -rc522_size.y / 2], [rc522_size.x, rc522_size.y / 2]);
        discs(rc522_holes, 3.1);
    }
    between(pcb, pcb + 4) rectangle([0, -11], [18, 11]);  // crystal, chip and angled pins
}

// Raspberry Pi Camera Module 2 or 3, from its optical axis. It looks along +z, and its ribbon leaves towards -x.
// Both have the same board, holes and axis. Module 3's lens is wider, and stands further out.
camera_module = 3;
assert(camera_module == 2 || camera_module == 3, "camera_module must be 2 or 3.");
camera_holes = [for (x = [-0.1, 12.4], y = [-10.5, 10.5]) [x, y]];
camera_pcb = 1.1;
camera_ribbon_edge = -9.5;
function lens_width(version) = version == 3 ? 10.8 : 8.5;
function lens_front(version) = version == 3 ? 8.7 : 6.2;

module camera() {
    between(0, camera_pcb) difference() {
        rectangle([camera_ribbon_edge, -12.5], [14.4, 12.5]);
        discs(camera_holes, 2.2);
    }
    between(camera_pcb, lens_front(camera_module)) square(lens_width(camera_module), center = true);
    between(-2.8, 0) rectangle([camera_ribbon_edge, -10.5], [camera_ribbon_edge + 5.7, 10.5]);
}
