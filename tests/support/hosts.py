"""Other people's documents, for pieces to be set in."""

# The class and its fonts, and what each piece is put in.
HOSTS = {
    "article": (
        r"\documentclass[12pt]{article}\usepackage{lmodern}\def\familydefault{\sfdefault}",
        "PIECE",
    ),
    "twocolumn": (r"\documentclass[twocolumn, 11pt]{article}", "PIECE"),
    "minipage": (
        r"\documentclass{article}\textheight=60cm \paperheight=70cm",
        r"\par\begin{minipage}{0.48\linewidth}PIECE\end{minipage}",
    ),
    "exam": (r"\documentclass[11pt]{exam}", r"\begin{questions}\question PIECE\end{questions}"),
    "4:3": (r"\documentclass{beamer}", r"\begin{frame}{Title}PIECE\end{frame}"),
    "16:9": (
        r"\documentclass[12pt, aspectratio=169]{beamer}\usetheme{Madrid}",
        r"\begin{frame}{Title}PIECE\end{frame}",
    ),
}


def document(preamble, body, opening=r"\documentclass{article}"):
    return "\n".join([opening, preamble, r"\begin{document}", body, r"\end{document}"])
