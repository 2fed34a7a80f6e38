"""An exercise in the teacher's own words, filled in from each student's variant."""
