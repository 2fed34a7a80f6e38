"""What TeX calls the characters that it sets as maths."""

from unicodedata import lookup, normalize

_GREEK_NAMES = (
    "alpha beta gamma delta zeta eta theta iota kappa mu nu xi pi rho sigma tau upsilon chi psi "
    "omega Gamma Delta Theta Xi Pi Sigma Upsilon Phi Psi Omega"
)
_GREEK = {
    lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.upper()}"): "\\" + name
    for name in _GREEK_NAMES.split()
}
_GREEK_LIKE_LATIN = {
    greek: rf"\mathrm{{{latin}}}"
    for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)
}

_CALLIGRAPHIC = {
    letter: rf"\mathcal{{{normalize('NFKC', letter)}}}" for letter in "𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵"
}

SYMBOLS = _GREEK | _GREEK_LIKE_LATIN | _CALLIGRAPHIC | {
    "ε": r"\varepsilon", "ϵ": r"\epsilon", "φ": r"\varphi", "ϕ": r"\phi", "ς": r"\varsigma",
    "ϑ": r"\vartheta", "λ": r"\lambda", "Λ": r"\Lambda", "ο": "o", "ℓ": r"\ell", "∆": r"\Delta",
    "−": "-", "×": r"\times", "÷": r"\div", "±": r"\pm", "∓": r"\mp", "·": r"\cdot",
    "⋅": r"\cdot", "∗": r"\ast", "∘": r"\circ", "½": r"\tfrac{1}{2}",
    "<": "<", ">": ">", "≤": r"\le", "≥": r"\ge", "⩽": r"\leqslant", "⩾": r"\geqslant",
    "≠": r"\ne", "≈": r"\approx", "≡": r"\equiv", "∼": r"\sim", "≃": r"\simeq", "∝": r"\propto",
    "≪": r"\ll", "≫": r"\gg", "∈": r"\in", "∉": r"\notin", "⊂": r"\subset", "⊆": r"\subseteq",
    "⊃": r"\supset", "⊇": r"\supseteq", "∪": r"\cup", "∩": r"\cap", "∅": r"\emptyset",
    "∧": r"\wedge", "∨": r"\vee", "∀": r"\forall", "∃": r"\exists", "∞": r"\infty",
    "∂": r"\partial", "∇": r"\nabla", "√": r"\surd", "∑": r"\sum", "∏": r"\prod", "∫": r"\int",
    "→": r"\to", "←": r"\leftarrow", "↔": r"\leftrightarrow", "↑": r"\uparrow",
    "↓": r"\downarrow", "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow", "↦": r"\mapsto",
    "⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil", "‖": r"\Vert",
    "′": r"{}^{\prime}", "″": r"{}^{\prime\prime}", "⋯": r"\cdots", "⋮": r"\vdots",
    "ℝ": r"\mathbb{R}", "ℕ": r"\mathbb{N}", "ℤ": r"\mathbb{Z}", "✓": r"\checkmark",
    "✔": r"\checkmark", "✗": r"\times", "✘": r"\times", "▶": r"\blacktriangleright",
    "★": r"\bigstar", "■": r"\blacksquare", "□": r"\square", "●": r"\bullet", "○": r"\circ",
}  # fmt: skip

ACCENTS = {
    "\u0300": r"\grave", "\u0301": r"\acute", "\u0302": r"\hat", "\u0303": r"\tilde",
    "\u0304": r"\bar", "\u0305": r"\bar", "\u0307": r"\dot", "\u0308": r"\ddot",
}  # fmt: skip
