"""Steps into blocks. All teaching prose and notation lives here."""
