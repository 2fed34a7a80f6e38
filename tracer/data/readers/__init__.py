"""One reader for each format of file, and the search for the table among a file's lines."""
