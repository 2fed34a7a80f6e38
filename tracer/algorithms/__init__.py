"""The lessons: one file for each algorithm of the books, and the code that really runs.

A lesson hands each figure to its recorder, and goes on from what comes back.
"""
