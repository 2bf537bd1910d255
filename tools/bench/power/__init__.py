"""Power cuts: record a real evening's writes, rebuild the disk as a cut would leave it, and start on that."""
