"""What only a whole class needs: whose each file is, and who answered another's sheet."""
