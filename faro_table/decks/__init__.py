"""Decks whose cards carry a tag or a label: their files, their store and their printed labels."""
