"""What users see of a run: plain numbers and real names, with rows that count from 1."""
