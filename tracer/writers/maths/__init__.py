"""Formulas as rows of atoms, with their brackets and line breaks chosen for every format."""
