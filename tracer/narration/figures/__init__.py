"""How figures are printed: their digits, their letters, and sums that survive a calculator."""
