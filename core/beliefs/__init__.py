"""Beliefs by step, wherever they come from, and how they are measured."""
