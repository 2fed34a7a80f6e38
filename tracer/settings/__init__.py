"""Every setting, declared once. Keywords, flags, recipe keys and the manual all come from here."""
