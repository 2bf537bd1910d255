"""An event's guests: their chips over all its tables, their counts and tickets, and the raffle."""
