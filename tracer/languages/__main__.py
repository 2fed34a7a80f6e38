"""python -m tracer.languages [CODE ...]

Merges the source's sentences into the shipped catalogues, and lists what is left to translate.
"""

import sys

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.languages import SHIPPED, catalogues
from tracer.languages.templates import merged

_LISTED = 40


def update(code: str) -> int:
    """Returns how many sentences are missing."""
    catalogue = merged(catalogues.shipped(code).file, code)
    catalogue[:] = [entry for entry in catalogue if not entry.obsolete]
    files.write_file(catalogues.shipped_path(code), str(catalogue))
    missing = [entry for entry in catalogue if not entry.translated()]
    for entry in missing[:_LISTED]:
        print(f"{code}: {'fuzzy' if entry.fuzzy else 'empty'}: {entry.msgid}")
    print(f"{code}: {len(missing):,} of {len(catalogue):,} sentences are left to translate.")
    return len(missing)


if __name__ == "__main__":
    translated = SHIPPED[1:]
    if not set(sys.argv[1:]) <= set(translated):
        sys.exit(f"{__doc__}The codes are: {', '.join(translated)}.")
    try:
        sys.exit(1 if sum(map(update, sys.argv[1:] or translated)) else 0)
    except TracerError as error:
        sys.exit(f"Error: {error}")
