"""The flight recorder. It keeps the shoe's raw input and the dealer's orders, and plays them back."""
