# Holes are named as in placement.py. tests/hardware/test_placement.py holds this to the wiring diagram.
title: The RFID shoe's board
diagrams: [rfid-shoe]

parts:
  NANO: {shape: nano, what: Arduino Nano, first: D1}
  U1: {shape: chip, what: 74HC4050, first: E20, pins: 16}
  U2: {shape: regulator, what: MCP1700-3302, holes: [C17, C18, C19]}
  C1: {shape: capacitor, what: 1 µF, holes: [A18, B-18]}
  C2: {shape: capacitor, what: 1 µF, holes: [B+16, B-16]}
  C3: {shape: capacitor, what: 100 nF, holes: [B+21, B-21]}

wires:
  red: [B12 B18]
  orange: [A19 B+19, A20 B+20]
  black: [A14 B-14, A17 B-17, A27 B-27, J12 T-12, J22 T-22, J25 T-25]
  blue: [I3 D22]
  yellow: [A1 C24]
  green: [I2 D26]
  white: [J4 H27]

# Each lead's hole, the pins that it goes to, and the same in words.
leads:
  - [A21, ["READER:SDA"], RC522 SDA]
  - [A23, ["READER:SCK"], RC522 SCK]
  - [A25, ["READER:MOSI"], RC522 MOSI]
  - [J1, ["READER:MISO"], RC522 MISO]
  - [J26, ["READER:RST"], RC522 RST]
  - [B+24, ["READER:3.3V"], RC522 3.3V]
  - [B-24, ["READER:GND"], RC522 GND]
  - [J9, ["R1:1", "D1:+"], "R1, then the green LED's long leg"]
  - [J8, ["R2:1", "D2:+"], "R2, then the red LED's long leg"]
  - [J10, ["R3:1", "BZ1:+"], "R3, then the sounder's +"]
  - [T-9, ["D1:-"], The green LED's short leg]
  - [T-8, ["D2:-"], The red LED's short leg]
  - [T-10, ["BZ1:-"], The sounder's −]
