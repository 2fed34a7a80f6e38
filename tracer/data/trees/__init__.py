"""Trees that are written as text: their lines, their tests, and the table that they speak of."""
