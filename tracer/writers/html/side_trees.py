"""The tree that stands beside a step, as nested lists that the script can fold."""

from tracer.document.blocks import SideTree, TreeNode
from tracer.writers.html.blocks import prose
from tracer.writers.html.escaping import attribute, escape


def side_tree(tree: SideTree) -> str:
    caption = f"<figcaption>{prose(tree.title)}</figcaption>"
    opening = "<figure class=searched>" if tree.is_searched else "<figure>"
    return f"<template>{opening}{caption}<ul>{_node(tree.diagram.root)}</ul></figure></template>"


def _node(node: TreeNode) -> str:
    branch = node.branch and f"<i>{escape(node.branch)}</i>"
    detail = f"<small>{prose(node.detail)}</small>" if node.detail else ""
    box = f"<div{'' if node.children else ' class=leaf'}>{prose(node.label)}{detail}</div>"
    children = f"<ul>{''.join(map(_node, node.children))}</ul>" if node.children else ""
    return f"<li data-node={attribute(node.address)}>{branch}{box}{children}"
