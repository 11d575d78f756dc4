"""The models and the one trainer. Importing a module of this package loads torch."""
