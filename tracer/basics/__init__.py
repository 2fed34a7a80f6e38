"""What every layer uses: errors, limits, arithmetic, addresses, sentences, formulas and files."""
