"""The HTTP server: its socket, its limits on each caller, and the streams."""
