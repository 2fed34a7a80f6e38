"""Cost-complexity pruning (Breiman and others 1984, chapter 3).

A tree costs R(T) + α × leaves. The weakest link is the split that lowers R least for each leaf
that it adds. Undoing weakest links one by one gives the best tree for every α.
"""

import heapq

from tracer.basics.arithmetic import tie_margin
from tracer.steps.links import Links
from tracer.steps.problem import Problem
from tracer.steps.trees import Cut, Node


def weakest_links(problem: Problem, root: Node, address: str) -> list[Cut]:
    """The whole sequence, down to the root. Cuts are made while α is at most `ccp_alpha`."""
    if problem.settings.ccp_alpha is None:
        return []
    price = problem.arithmetic.number(problem.settings.ccp_alpha)
    links = Links(root, address, problem.criterion)
    rank = {link: position for position, link in enumerate(links.standing)}

    def entry(link: str) -> tuple[float, int, str]:
        # Ten digits, so that among equal links the first in preorder goes first, not the noisiest.
        return float(f"{float(links.alpha(link)):.10g}"), rank[link], link

    queue = sorted(map(entry, links.standing))
    cuts: list[Cut] = []
    is_made = price > 0
    while links.standing:
        weakest = heapq.heappop(queue)
        link = weakest[-1]
        if link in links.standing and weakest == entry(link):
            alpha = links.alpha(link)
            is_made = is_made and alpha <= price + tie_margin(alpha, price)
            cuts.append(Cut(link, alpha, bool(is_made)))
            for ancestor in links.collapse(link):
                heapq.heappush(queue, entry(ancestor))
    return cuts
