"""What the .deb does to a Pi: it installs, upgrades, takes over from pip, rolls back and is removed."""
