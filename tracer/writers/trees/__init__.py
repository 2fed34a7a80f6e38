"""Where the boxes of a tree go, and how a tree too big for the page is cut up."""
