"""A table for each student: like the teacher's, and as fair as the others."""
