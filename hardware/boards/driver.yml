# Holes are named as in placement.py. tests/hardware/test_placement.py holds this to the wiring diagrams.
title: The lamps' driver board, for a colour strip
diagrams: [lamp-power, strip]

parts:
  U1: {shape: chip, what: 74AHCT125, first: E12, pins: 14}
  R1: {shape: resistor, what: 100 Ω, holes: [C14, C9]}
  R2: {shape: resistor, what: 100 Ω, holes: [C17, C22]}
  C1: {shape: electrolytic, what: 470 µF, holes: [T+6, T-6]}
  C2: {shape: capacitor, what: 100 nF, holes: [T+11, T-11]}

wires:
  red: [J12 T+12]
  black: [J13 T-13, J14 T-14, J16 T-16, J17 T-17, A12 B-12, A15 B-15, A18 B-18, T-27 B-27]

# Each lead's hole, the pins that it goes to, and the same in words.
leads:
  - [T+2, ["F1:1", "J1:1"], "Fuse F1, then the jack's centre pin"]
  - [T-2, ["J1:2"], The jack's sleeve]
  - [A13, ["PI:19"], "Pi pin 19, GPIO10"]
  - [A16, ["PI:23"], "Pi pin 23, GPIO11"]
  - [B-10, ["PI:25"], "Pi pin 25, GND"]
  - [A9, ["STRIP:DI"], Strip DI]
  - [A22, ["STRIP:CI"], Strip CI]
  - [T+22, ["STRIP:5V"], Strip 5V]
  - [T-22, ["STRIP:GND"], Strip GND]
