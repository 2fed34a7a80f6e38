"""A page of practice problems that marks them itself."""
