"""Associative memory: Hopfield retrieval and what it forgets."""
