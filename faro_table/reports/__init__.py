"""What the journal says afterwards: past evenings, their figures, and exports."""
