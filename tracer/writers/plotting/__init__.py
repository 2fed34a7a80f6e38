"""Drawing with matplotlib, which only `figure` imports, and only once a plot is asked for."""
