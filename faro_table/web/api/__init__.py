"""The routes that programs call, with their bodies and their answers."""
