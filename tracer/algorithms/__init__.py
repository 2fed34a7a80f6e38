"""One tree grower, and a short file for each ensemble."""
