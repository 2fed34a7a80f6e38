"""A worked solution as format-free blocks. Narration makes them and writers set them."""
