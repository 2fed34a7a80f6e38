"""A page in ASCII alone, which a browser takes in about twice as fast.

One sign such as ≤ makes it hold all the text around it at two bytes a character.
"""

import re

_CODE = re.compile(r"(<script>.*?</script>|<style>.*?</style>)", re.DOTALL)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


def in_ascii(page: str) -> str:
    return "".join(map(_part_in_ascii, _CODE.split(page)))


def _part_in_ascii(part: str) -> str:
    if part.startswith("<script>"):
        return _BEYOND_ASCII.sub(lambda found: f"\\u{{{ord(found[0]):x}}}", part)
    if part.startswith("<style>"):
        # The space ends the escape, and isn't shown.
        return _BEYOND_ASCII.sub(lambda found: f"\\{ord(found[0]):x} ", part)
    return part.encode("ascii", "xmlcharrefreplace").decode()
