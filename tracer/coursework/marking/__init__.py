"""From the files that students hand in to their marks and feedback."""
