"""The one interface of a table's devices, the kinds that there are, and the supervisor that runs them."""
