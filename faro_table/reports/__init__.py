"""What the journal says afterwards: past events, their figures, and exports."""
