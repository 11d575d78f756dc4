"""Lecture files, and the stage that shows their scenes."""
