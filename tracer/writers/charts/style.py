"""One scheme for every chart. No series differs from another by colour alone."""

from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from tracer.document.charts import Chart, Regions

Marker: TypeAlias = Literal["circle", "triangle", "square", "diamond", "wedge"]

# Okabe and Ito's colours for colour-blind readers, ordered so that neighbours differ in grey too.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#777777")
MARKERS: tuple[Marker, ...] = get_args(Marker)
# Lengths of ink and gap, in line widths, for each series of a kind in turn. With none, it is solid.
_DASHES: dict[str, tuple[tuple[float, ...], ...]] = {
    "line": ((), (6, 1.5, 1, 1.5), (1, 1.5), (8, 2), (4, 1.5, 1, 1.5, 1, 1.5)),
    "dashed": ((4, 2.5), (2, 2), (7, 4)),
}
_BAR_OPACITIES = (1, 0.45, 0.75, 0.25)


class Style(Struct, frozen=True):
    """`colour` counts along `COLOURS`."""

    colour: int
    marker: Marker = "circle"
    dashes: tuple[float, ...] = ()
    opacity: float = 1


def series_styles(chart: Chart) -> list[Style]:
    taken = {series.group for series in chart.series}
    free = (number for number in range(2 * len(chart.series)) if number not in taken)
    seen = {"points": 0, "line": 0, "dashed": 0, "bars": 0, "marker": 0}
    styles = []
    for series in chart.series:
        group = next(free) if series.group is None else series.group
        kind = "line" if series.mark == "steps" else series.mark
        earlier = seen[kind]
        seen[kind] += 1
        dashes = _DASHES.get(kind, ((),))
        shape = earlier if series.group is None else group
        styles.append(
            Style(
                group % len(COLOURS),
                MARKERS[shape % len(MARKERS)],
                dashes[earlier % len(dashes)],
                _BAR_OPACITIES[earlier % len(_BAR_OPACITIES)] if kind == "bars" else 1,
            )
        )
    return styles


def region_style(regions: Regions, group: int) -> Style:
    """Pale enough for points to show on top. Classes alternate in depth, for greyscale."""
    if regions.is_scale:
        return Style(0, opacity=round(0.05 + 0.6 * group / max(1, len(regions.labels) - 1), 2))
    return Style(group % len(COLOURS), opacity=(0.12, 0.26, 0.18)[group % 3])
