"""A homework's folder, and the PDFs and saved recipes that go into it."""
