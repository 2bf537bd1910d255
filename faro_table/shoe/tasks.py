"""`TaskSlot`, for the demo."""

from faro_table.decks.tasks import TaskSlot

__all__ = ["TaskSlot"]
