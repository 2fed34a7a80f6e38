"""Seeded tables with missing cells."""

import random


def arff_with_gaps(seed, most_rows=110):
    """The class follows two features, with noise. Some categories and classes have no row."""
    chance = random.Random(seed)
    widths = [chance.choice([0, 0, 0, 2, 3, 4, 9]) for _ in range(chance.randint(2, 6))]
    classes, gaps = chance.randint(2, 4), chance.choice([0.05, 0.15, 0.3])
    noise, places = chance.choice([0.1, 0.3, 0.5]), chance.choice([0, 1, 3])
    lines = ["@relation random"]
    for number, width in enumerate(widths):
        kind = "{" + ",".join(f"v{k}" for k in range(width)) + "}" if width else "numeric"
        lines.append(f"@attribute f{number} {kind}")
    lines += ["@attribute class {" + ",".join(f"c{k}" for k in range(classes)) + "}", "@data"]
    for _ in range(chance.randint(12, most_rows)):
        row = [chance.randrange(w) if w else round(chance.uniform(-3, 9), places) for w in widths]
        pairs = list(zip(row, widths, strict=True))
        label = sum(value if width else int(value // 4) for value, width in pairs[:2]) % classes
        label = chance.randrange(classes) if chance.random() < noise else label
        cells = ["?" if chance.random() < gaps else f"v{v}" if w else str(v) for v, w in pairs]
        lines.append(",".join([*cells, f"c{label}"]))
    return "\n".join(lines) + "\n"
