"""The playground's work, which is the same in a browser and out of one. `calls` is the way in."""
