"""Homework: choosing questions, varying tables, and marking answers."""
