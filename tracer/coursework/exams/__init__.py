"""Exams: several exercises in one paper, in equally hard versions, with a marking scheme."""
