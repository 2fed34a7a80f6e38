"""The tree that stands beside a step, as nested lists that the script can fold."""

from collections.abc import Mapping

from tracer.document.blocks import SideTree, TreeNode
from tracer.writers.html.blocks import prose
from tracer.writers.html.escaping import escape


def side_tree(tree: SideTree, positions: Mapping[str, int]) -> str:
    """`positions` are those of the page's steps, by name."""
    caption = f"<figcaption>{prose(tree.title)}</figcaption>"
    nodes = _node(tree.diagram.root, positions)
    return f"<template><figure>{caption}<ul>{nodes}</ul></figure></template>"


def _node(node: TreeNode, positions: Mapping[str, int]) -> str:
    step = f" data-step={positions[node.address]}" if node.address in positions else ""
    branch = node.branch and f"<i>{escape(node.branch)}</i>"
    detail = f"<small>{prose(node.detail)}</small>" if node.detail else ""
    children = "".join(_node(child, positions) for child in node.children)
    return f"<li{step}>{branch}<p>{prose(node.label)}{detail}{children and f'<ul>{children}</ul>'}"
