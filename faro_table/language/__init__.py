"""Texts that keep their facts, and the catalogues that put them into another language."""
