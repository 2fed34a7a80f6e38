"""Documents built by hand, for testing writers without the layers that narrate."""

from itertools import count
from math import sin

from msgspec import structs

from tracer.basics.expressions import (
    HALF,
    Call,
    Cases,
    Derivative,
    Group,
    Numeral,
    Relation,
    Summation,
    Symbol,
    Words,
    call,
    total,
)
from tracer.document.blocks import (
    Bullets,
    Code,
    Column,
    Document,
    Equation,
    Paragraph,
    Row,
    Section,
    SideBySide,
    SideTree,
    Space,
    Step,
    Table,
    TreeDiagram,
    TreeNode,
)
from tracer.document.charts import Chart, Regions, Series
from tracer.writers.trees.subtrees import preorder

F, L, h, i, k, m, p, r, w, x, y = map(Symbol, "FLhikmprwxy")
GAMMA, MSE = Symbol("γ"), Symbol("MSE")
ONE = Numeral("1")
LONG_NAME = "Average_number_of_cigarettes_smoked_per_day_during_the_first_trimester_of_pregnancy"
AWKWARD = (
    "pay_%", "<=30", "[31-40]", ">40", "*b", "R&D", "a~b", r"\input{x}", "a|b", "$5 or $6", "#1",
    "x^2", "`code`", "a--b", '"q"', "it's", "</script>", "<b>&amp;", "!`", "<<a,,b>>", "007",
)  # fmt: skip


def numerals(text):
    return [Numeral(word) for word in text.split()]


def document_of(*blocks, title="Title"):
    return Document(title, (Section("Section", (Step("only", (), blocks),)),))


def table_of(headers, rows, *, words=1, chosen=None, numbered=False, answers=()):
    """The first `words` columns hold words. The others hold figures, where "" is a blank."""
    columns = tuple(
        Column((header,), "left" if index < words else "right", index in answers)
        for index, header in enumerate(headers)
    )

    def cell(index, text):
        return () if not text else (text,) if index < words else (Numeral(text),)

    return Table(
        columns,
        tuple(
            Row(tuple(map(cell, count(), row)), number == chosen, number if numbered else None)
            for number, row in enumerate(rows, start=1)
        ),
    )


def grid(rows, columns):
    """A table in which every figure is different."""
    headers = ["Row", *(f"feature{column}" for column in range(1, columns))]
    lines = [
        [str(row), *(f"{row}.{column:02}34" for column in range(1, columns))]
        for row in range(1, rows + 1)
    ]
    return table_of(headers, lines, words=0, numbered=True)


def long_mean(terms=30):
    working = total(Numeral(f"{(-1) ** n * (100 + n)}.25") for n in range(terms)) / terms
    return Equation(F[0], Summation(y[i], i) / Symbol("n"), working, Numeral("-0.50"))


def short_equations():
    return [Equation(w[n], None, Numeral(f"{n}.5") / 10, Numeral(f"0.{n}5")) for n in range(1, 7)]


def tree_of(leaves, *, fan=2, feature="Cylinders", branches=("yes", "no"), root="root"):
    """A balanced tree whose leaves hold 1.25, 2.25 and so on."""
    numbers = count(1)

    def grow(address, size, branch):
        if size == 1:
            number = next(numbers)
            value = Relation(GAMMA[number], "=", Numeral(f"{number}.25"))
            return TreeNode(address, (value,), ("2 rows",), branch)
        shares = [share for n in range(fan) if (share := (size + n) // fan)]
        children = tuple(
            grow(f"{address}.{n + 1}", share, branches[n % len(branches)])
            for n, share in enumerate(shares)
        )
        return TreeNode(address, (f"{feature} ≤ {size}.5?",), (), branch, children)

    return TreeDiagram(grow(root, leaves, ""))


def chain(depth):
    node = TreeNode("end", ("last leaf",), branch="no")
    for level in reversed(range(depth)):
        leaf = TreeNode(f"leaf{level}", (Numeral(f"{level}.25"),), branch="yes")
        node = TreeNode(f"n{level}", (f"x ≤ {level}?",), (), "no" if level else "", (leaf, node))
    return TreeDiagram(node)


def formulas():
    error, share = Symbol("ε")[m], Numeral("3/6")
    log2 = Call("log", (share,), Numeral("2"))
    gradients = total(numerals("-10.5 6.5 7.5 -7.5")) ** 2 / (Numeral("4") + 1)
    wrong = Relation(h[m](x[i]), "≠", y[i])
    return (
        Equation(L(y, F), HALF * (y - F) ** 2),
        Equation(r[i], -Derivative(L(y[i], F), F), y[i] - F[m - 1](x[i])),
        Equation(h[i], Derivative(L, F, 2), p[i] * (1 - p[i])),
        Equation(
            Symbol("α")[m],
            HALF * call("ln", (1 - error) / error),
            HALF * call("ln", (ONE - Numeral("1/5")) / Numeral("1/5")),
            Numeral("0.6931"),
            True,
        ),
        Equation(
            Symbol("H"),
            -Summation(p[k] * Call("log", (p[k],), Numeral("2")), k),
            -(share * log2 + share * log2),
            Numeral("1.00"),
        ),
        Equation(p, 1 / (1 + call("exp", -F(x))), 1 / (1 + call("exp", -Numeral("-0.41")))),
        Equation(Symbol("σ"), call("sqrt", Summation((y[i] - Symbol("ȳ")) ** 2) / Symbol("n"))),
        Equation(GAMMA[Symbol("j"), m], Summation(r[i]) / Summation(p[i] * (1 - p[i]))),
        Equation(Words("Similarity"), None, gradients, Numeral("3.20")),
        Equation(w[i], Cases(wrong, w[i] * call("exp", Symbol("α")), w[i] / 2)),
        Equation(Symbol("f̂")(x), call("sign", Summation(Symbol("α")[m] * h[m](x), m))),
        Equation(MSE[Words("yes")], None, call("median", call("abs", Numeral("-3")), ONE) ** 2),
    )


def lesson():
    """The start and two rounds of boosting on six cars."""
    cars = [
        ("2 Door", "Gasoline", "4", "230"), ("4 Door", "Hybrid", "4", "75"),
        ("4 Door", "Gasoline", "8", "285"), ("2 Door", "Gasoline", "4", "195"),
        ("4 Door", "Hybrid", "4", "85"), ("2 Door", "Hybrid", "4", "100"),
    ]  # fmt: skip
    headers = ["Row", "Car type", "Fuel type", "Cylinders", "CO2"]
    data = table_of(
        headers, [(str(n), *car) for n, car in enumerate(cars, 1)], words=3, numbered=True
    )
    mean = Equation(
        F[0], None, total(Numeral(car[3]) for car in cars) / 6, Numeral("161.67"), address="init"
    )
    conventions = Bullets((("Ties go to the first column.",), ("See ", Code("--detail full"), ".")))
    start = (
        Step("data", ("The data",), (data, conventions)),
        Step("init", (), (Paragraph(("The best constant is the mean.",)), mean)),
    )
    rounds = (
        Section(f"Round {n} of 2", _round(n), round=n, views=(fit_chart(n), loss_chart(n)))
        for n in (1, 2)
    )
    return Document("Gradient boosting", (Section("Start", start), *rounds), "Six cars, two rounds")


def _round(number):
    root = f"round{number}.root"
    candidates = table_of(
        ["Split", "Yes", "No", "MSE yes", "MSE no", "Reduction"],
        [
            ("Car type = 2 Door", "1,4,6", "2,3,5", "3016.67", "9355.56", "177.78"),
            ("Fuel type = Gasoline", "1,3,4", "2,5,6", "1372.22", "105.56", "5625.00"),
            ("Cylinders ≤ 7", "1,2,4,5,6", "3", "3986.00", "0.00", "3042.22"),
        ],
        words=3,
        chosen=2,
        answers=(5,),
    )
    share, parent, yes, no = numerals("3/6 6363.89 1372.22 105.56")
    gain = Equation(
        Symbol("Δ"),
        None,
        parent - Group(share * yes + share * no),
        Numeral("5625.00"),
        address=f"{root}.gain",
    )
    tie = Paragraph(('Tie: "Car type" and "Cylinders" are equally good.',), "notice", True)

    def leaf(path, index, value, branch):
        label = Relation(GAMMA[index], "=", Numeral(value))
        return TreeNode(f"{root}.{path}", (label,), ("2 rows",), branch)

    doors = (leaf("1.1", 1, "50.83", "yes"), leaf("1.2", 2, "123.33", "no"))
    inner = TreeNode(f"{root}.1", ("Car type = 2 Door?",), (), "yes", doors)
    tree = TreeNode(root, ("Fuel type = Gasoline?",), (), "", (inner, leaf("2", 3, "-75.00", "no")))
    old, rate, step = numerals("161.67 0.1 123.33")
    update = Equation(
        F[number](x[3]),
        F[number - 1](x[3]) + rate * h[number](x[3]),
        old + rate * step,
        Numeral("174.00"),
    )
    aside = Paragraph(("More digits of ", F[number], " are carried than are shown."), "aside")
    beside = SideTree(("The tree",), TreeDiagram(tree), is_searched=True)
    title, posed = ("Root: rows 1–6, ", MSE, " 6363.89"), structs.replace(candidates, is_posed=True)
    return (
        Step(root, title, (posed, gain), (1, 2, 3, 4, 5, 6), beside),
        Step(f"{root}.1", ("Fuel type = Gasoline: rows 1,3,4",), (tie,), (1, 3, 4), beside),
        Step(f"round{number}.tree", ("The tree ", h[number]), (TreeDiagram(tree),)),
        Step(f"round{number}.update", ("Update",), (update, aside)),
    )


def awkward():
    """Punctuation that means something to some format, in every place that text can go."""
    leaves = tuple(TreeNode(f"n{n}", (text,), (text,), text) for n, text in enumerate(AWKWARD))
    blocks = (
        *(Paragraph((text,)) for text in AWKWARD),
        Bullets(tuple((text,) for text in AWKWARD)),
        table_of(AWKWARD[:2], [(text, text) for text in AWKWARD], words=2),
        *(Equation(Words(text), result=ONE) for text in AWKWARD),
        *(Paragraph(("Type ", Code(text))) for text in AWKWARD),
        TreeDiagram(TreeNode("root", ("Which?",), children=leaves)),
    )
    steps = (Step("</script>\"'", (AWKWARD[2], AWKWARD[7]), blocks),)
    return Document(AWKWARD[16], (Section(AWKWARD[7], steps),), AWKWARD[9])


def oversized():
    """Everything that is too wide or too long for a page."""
    rows = ",".join(map(str, range(1, 81)))
    wordy = table_of(
        ["Split", "Yes", LONG_NAME, "Gain"],
        [(f"{LONG_NAME} ≤ 5", rows, "12.5", "0.25"), ("W" * 70, "1", "3.5", "0.75")],
        words=2,
        chosen=1,
    )
    mean = long_mean()
    weather = ("Sunny", "Overcast with a chance of showers", "Rain", "Snow", "Fog")
    blocks = {
        "formulas": formulas(),
        "sums": (mean, Equation(Words(LONG_NAME), None, call("sqrt", mean.working), ONE)),
        "prose": (Paragraph((f"{LONG_NAME * 2} holds rows {rows}, so ", mean.working, ".")),),
        "wide": (grid(3, 14),),
        "data": (grid(80, 4),),
        "wordy": (wordy,),
        "deep": (tree_of(32),),
        "multiway": (tree_of(15, fan=5, branches=weather), tree_of(20, fan=20, branches=weather)),
        "named": (tree_of(4, feature=LONG_NAME),),
        "bushy": (tree_of(60),),
        "chain": (chain(25),),
    }
    steps = tuple(Step(name, (name.title(),), content) for name, content in blocks.items())
    return Document(f"Too big: {LONG_NAME}", (Section(f"About {LONG_NAME}", steps),))


def homework(sheets=3):
    blank = table_of(["Row", "y", "Residual"], [(str(n), "75", "") for n in (1, 2, 3)], words=0)
    blocks = (Paragraph(("Fill in the residuals.",)), blank, Equation(F[0]), Space(6))
    sections = tuple(
        Section(f"Sheet {n}", (Step(f"sheet{n}", ("Question 1",), blocks),), starts_page=True)
        for n in range(1, sheets + 1)
    )
    return Document("Homework 3", sections)


def fit_chart(round_number=1):
    xs = tuple(n / 16 for n in range(80))
    ys = tuple(sin(value) + 0.3 * sin(97 * value) for value in xs)
    model = tuple((1 - 0.7**round_number) * sin(value) for value in xs)
    series = (
        Series("Data", "points", xs, ys),
        Series("Model", "steps", xs, model),
        Series("True curve", "dashed", xs, tuple(map(sin, xs))),
    )
    return Chart(f"After round {round_number}", "x", "y", series)


def loss_chart(rounds=10):
    xs = tuple(range(rounds + 1))
    losses = tuple(0.5 * 0.9**n for n in xs)
    series = (Series("Training", "line", xs, losses), Series("", "marker", xs[-1:], losses[-1:]))
    return Chart("Loss", "Round", "MSE", series)


def bar_chart(names):
    heights = tuple(1 / n for n in range(1, len(names) + 1))
    series = Series("Importance", "bars", tuple(range(len(names))), heights)
    return Chart("Importance", "", "Share of the decrease", (series,), tuple(names))


def region_chart():
    cells = ((0, 0, 1), (0, 2, 1), (0, 2, 2))
    regions = Regions((0, 1, 2, 3), (0, 1, 2, 3), cells, ("Says a", "Says b", "Says c"))
    series = tuple(
        Series(name, "points", (0.4 + n, 0.6 + n), (0.5, 2.5 - n), n)
        for n, name in enumerate("abc")
    )
    return Chart("Regions", "Length", "Width", series, regions=regions)


def charts():
    """Every mark, with awkward names, extreme scales and too many bars."""
    tiny = Series(AWKWARD[9], "line", (1e12, 1e12 + 1, 1e12 + 3), (1e-12, 3e-12, -2e-12))
    flat = Series(LONG_NAME, "points", (1e12 + 2,), (0.0,))
    pair = (
        Series("Before", "bars", (1, 2, 3), (1, 2, -1)),
        Series("After", "bars", (1, 2), (2, 1)),
    )
    return (
        fit_chart(),
        loss_chart(),
        region_chart(),
        Chart("Weights", "Row", "Weight", pair),
        bar_chart(["bmi", "s5", "bp"]),
        bar_chart([LONG_NAME, "Cylinders", "Fuel type"]),
        bar_chart(AWKWARD),
        Chart(LONG_NAME, AWKWARD[7], AWKWARD[0], (tiny, flat)),
    )


def long_run(rounds=100):
    """As much working as boosting on 80 rows shows when no round is left out."""
    sections = [Section("Start", (Step("data", ("The data",), (grid(80, 3),)),))]
    for number in range(1, rounds + 1):
        tree = tree_of(8, root=f"round{number}.root")
        tests = [node for node in preorder(tree.root) if node.children]
        steps = [
            Step(node.address, node.label, (grid(6, 6), equation), tuple(range(1, 80 // n + 1)))
            for n, (node, equation) in enumerate(zip(tests, formulas()[:7], strict=True), start=1)
        ]
        steps.append(
            Step(f"round{number}.tree", ("The tree",), (tree, *formulas()[7:], grid(18, 6)))
        )
        views = (fit_chart(number), loss_chart(number))
        sections.append(Section(f"Round {number}", tuple(steps), number, views=views))
    return Document("A long run", tuple(sections))


def unfolded(blocks):
    """The blocks, with those of side-by-side panels in their places."""
    for block in blocks:
        if isinstance(block, SideBySide):
            yield from unfolded(one for panel in block.panels for one in panel)
        else:
            yield block
