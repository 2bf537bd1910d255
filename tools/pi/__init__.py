"""An emulated Pi, and an evening of trials on it: `make pi-test`."""
