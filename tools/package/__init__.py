"""The .deb for each Raspberry Pi OS: `make package`."""
