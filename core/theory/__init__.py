"""Descent on the simplex: energies, step sizes and bounds."""
