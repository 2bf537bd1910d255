// Made from the server's code by `python -m tools.page_sources`. Do not edit.

export const TURNS = 25;

export const CHIP_COLOURS = 12;

export const RANKS = [
  "A",
  "2",
  "3",
  "4",
  "5",
  "6",
  "7",
  "8",
  "9",
  "10",
  "J",
  "Q",
  "K"
];

export const SUITS = {
  "S": "spades",
  "H": "hearts",
  "D": "diamonds",
  "C": "clubs"
};
