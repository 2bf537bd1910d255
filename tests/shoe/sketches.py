"""What sketches and scanners print for one card. Each takes the ID's bytes or the label, and a counter."""


def spaced(id, gap=" ", form="{:02X}"):
    return gap.join(map(form.format, id))


BANNER = (
    "Hello!\r\nFound chip PN532\r\nFirmware ver. 1.6\r\nWaiting for an ISO14443A Card ...\r\n"
    "Firmware Version: 0x92 = v2.0\r\nScan PICC to see UID, SAK, type, and data blocks...\r\n"
    "This code scan the MIFARE Classsic NUID.\r\nUsing the following key: FF FF FF FF FF FF\r\n"
    "rst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\r\nload:0x3fff0030,len:1184\r\n"
    "entry 0x400805f0\r\nets Jun  8 2016 00:22:57\r\nConnected to 192.168.1.126\r\n192.168.1.126\r\n"
    "MAC: A4:CF:12:0B:44:E1\r\nChip ID: 13445566\r\nREADY\r\nOK\r\nstart\r\nMFRC522\r\nv1.2\r\n"
    '-----\r\n....\r\nAproxime o cartão\r\n{"status":"ready","ms":12345678}\r\nRFID-RC522\r\n'
)

TAG_SKETCHES = {
    "bare": lambda id, n: f"{id.hex()}\r\n",
    "uid": lambda id, n: f"Card UID: {spaced(id)}\r\n",
    "details": lambda id, n: f"Card UID: {spaced(id)}\r\nCard SAK: 00\r\nPICC type: MIFARE Ultralight\r\n",
    "dump": lambda id, n: (
        f"Card UID: {spaced(id)}\r\nCard SAK: 2C\r\nPage  0  1  2  3\r\n  0   {spaced(id[:3])} A3\r\n"
        " 10   2C AC 00 00\r\nSector Block   0  1  2  3   4  5  6  7   8  9 10 11  12 13 14 15  Bits\r\n"
        "  15     63   00 00 00 00  00 00 FF 07  80 69 FF FF  FF FF FF FF  [ 0 0 1 ] \r\n"
        "         62   00 00 00 00  00 00 00 00  00 00 00 00  00 00 00 00  [ 0 0 0 ] \r\n"
        "MIFARE_Read() failed: Timeout in communication.\r\n"
    ),
    "nuid": lambda id, n: (
        "PICC type: MIFARE 1KB\r\nA new card has been detected.\r\nThe NUID tag is:\r\n"
        f"In hex:  {spaced(id)}\r\nIn dec:  {' '.join(f'0{b}' if b < 16 else str(b) for b in id)}\r\n"
    ),
    "adafruit": lambda id, n: (
        f"Found an ISO14443A card\r\n  UID Length: {len(id)} bytes\r\n"
        f"  UID Value: {spaced(id, form='0x{:02X}')}\r\n\r\nMifare Classic card #{int.from_bytes(id)}\r\n"
        "Seems to be a Mifare Ultralight tag (7 byte UID)\r\nReading page 4\r\n03 0F D1 01  ....\r\n"
        "PAGE 05: 0B 55 01 61  .U.a\r\n"
    ),
    "unpadded": lambda id, n: f"UID Value:  {spaced(id, form='0x{:X}')}\r\n",
    "unpadded, no 0x": lambda id, n: f"UID tag : {spaced(id, form='{:x}')}\r\nMessage : Authorized\r\n",
    "run together": lambda id, n: f"Tag {spaced(id, '', '{:x}')}\n",
    "decimal": lambda id, n: f"Card read UID: {spaced(id, ',', '{}')}\n",
    "list": lambda id, n: f"Found card with UID: {[hex(b) for b in id]}\r\n",
    "number": lambda id, n: f"{int.from_bytes(id):010}\r",
    "both in one line": lambda id, n: f"UID: {id.hex()} (dec: {int.from_bytes(id, 'little')})\n",
    "json": lambda id, n: f'{{"uid": "{spaced(id)}", "ms": {81234567 + n}}}\n',
    "tight json": lambda id, n: f'{{"n":{n},"type":"NTAG213","tag":"{id.hex()}","t":{17000000 + n}}}\n',
    "with the reader's own": lambda id, n: f'{{"device":"esp32-a1b2c3d4","uid":"{id.hex()}"}}\n',
    "ragged": lambda id, n: "".join(f" {b:02X}" if b < 16 else f"{b:X}" for b in id) + "\r\n",
    "csv": lambda id, n: f"{81234 + n},{id.hex().upper()},{n}\n",
    "numbered": lambda id, n: f"{812300 + n} {id.hex()}\n",
    "pairs": lambda id, n: f"uid={spaced(id, ':')} sak=08 ms={n}\n",
    "timed": lambda id, n: f"[{n} ms] {spaced(id)}\n",
    "tabs": lambda id, n: "UID:\t" + spaced(id, "\t") + "\r\nSAK:\t08\r\n",
    "esphome": lambda id, n: (
        f"\x1b[0;36m[12:24:17][D][pn532:149]: Found new tag '{spaced(id, '-')}'\x1b[0m\r\n"
    ),
    "spanish": lambda id, n: f"✓ Tarjeta leída: {spaced(id)}\r\nAcceso válido\r\n",
    "counted": lambda id, n: f"Card #{n}\r\nUID: {spaced(id)}\r\n",
}

LABEL_SKETCHES = {
    "gm60": lambda card, n: f"\\000026{card}\r",
    "gm60 with aim": lambda card, n: f"]Q2\\000026{card}\r",
    "controls": lambda card, n: f"{card}\x13\x13",
    "eot": lambda card, n: f"\x02{card}\x04",
    "keyed": lambda card, n: f"Barcode: {card}\r\nLength: 2\r\n",
    "words": lambda card, n: f"Scanned card {card}\r\n",
    "json": lambda card, n: f'{{"reader":"shoe","card":"{card}","ms":{n}}}\n',
    "pairs": lambda card, n: f"card={str(card).lower()} n={n}\n",
    "csv": lambda card, n: f"{n},{card}\n",
    "logged": lambda card, n: f"[{n}][D][scanner]: {card}\n",
    "symbology": lambda card, n: f"CODE128:{card}\n",
    "wrapped": lambda card, n: f"<{card}>\n",
    "named": lambda card, n: f"Card: {card.words.title()}\n",
}

SENTENCES = [
    "The card is {}",
    "Scanned {} successfully",
    "Karte {}",
    "Karte {} wurde gelesen ({n} ms)",
    "Carte lue : {}",
    "Lecture de {} terminée",
    "Se ha leído {}.",
    "Letto {}!",
    "Карта {} прочитана",
    "カード: {}",
    "カードは{}です",
    "读到{}了",
    "카드{}읽음",
    "Got {} from the shoe",
    "I see {}, thank you",
    "New item -> {}",
    "#{n} {} OK",
    "12:24:17.{n:03} -> {}",
    "[{n}] INFO shoe: read '{}' (rssi -41)",
    "Result={};Quality={n}",
    '{{"event":"scan","value":"{}","ts":{n}}}',
    "<scan n='{n}'>{}</scan>",
    "faro/shoe/read {}",
    "Read {} OK",
    "Hold it as you did: {}",
]
"""What strangers' sketches print round a label or an ID. `n` is a counter."""

CHATTER = [
    "Hold the card as close as you can",
    "ah, no card yet",
    "As soon as you are ready",
    "Load ad hoc settings",
    "Ready",
    "OK",
    "Battery 87%, 4.1V",
    "Free heap: 234560",
    "No card for 12000 ms",
    "OLED found at 0x3C",
    "I2C ready",
    "ESP32-S3 ready",
    "2C AC 5D 9C 13 88 04 00 00 00 00 00 00 00 00 00",
]

LOOKALIKES = [
    "Scan AS many cards AS you like",
    "READY AS OF NOW",
    "AH, a card",
    "Card read as",
    "Next card: KS",
    "[debug] KS",
    "[12][E][next]: KS",
    "Card: KS (expected)",
    "Card: KS, not read",
    "Button on pin D4",
    "Temp 5 C",
    "Error at 2C",
    "Error 5 at 2C",
    "Status: register reads AC",
    "Error reading AS",
    "Scan card AS",
    "Card SAK: 2C",
    "Error code: 2C",
    "Firmware version 2C",
    "Register 2C is AC",
    "Next card: AS",
    "Expected KS",
    "Expected King of Spades",
    "Error: card KS",
    "ID: KS",
    "Expected card QH",
    "Last card was 7H",
    "Waiting for 9S",
    "KS not found",
    "Erwartet: JD",
    "应为KS",
    "Retry in 5S",
    "Battery 3S ok",
    "Present the ace of spades",
    '{"status":"AC","ms":81234567}',
    "1D/2D barcode scanner ready",
    "Retry in 4s",
    "Uptime: 2h",
    "WAIT 5S",
    "ts=123 idle",
    "KS-100 reader v2",
    "Sleeping for 1.5s",
]
"""Chatter that nobody could tell from a card's line without knowing the language."""
