"""What translators are told of the placeholders that may hold another of our terms.

Such a term has a gender and cases, which a number, a formula or a name from the table has not.
"""

TERMS = {
    "algorithm": '"Decision tree", "Random forest", "AdaBoost"',
    "average": '"mean", "weighted median", "{share}-quantile"',
    "candidate": '"lowest threshold", "first category in the table", "candidate {number}"',
    "cases": 'a list of clauses, such as "when it holds one class"',
    "choice": '"their mean", "the lower"',
    "criterion": '"Gini impurity", "entropy", "gain ratio"',
    "differences": 'a list of clauses, such as "visits features in a random order"',
    "draws": '"{count} draws"',
    "figure": '"the pseudo-residual", "the {impurity} of {node}", or a term without its article',
    "figures": 'a list, such as "residuals" and "leaf values", or "the {impurity} of {node}"',
    "gain": '"information gain", "gain ratio", "gain", "reduction"',
    "impurity": '"entropy", "Gini impurity", "mean squared error", "similarity"',
    "leaves": '"each leaf\'s class", "each leaf\'s value"',
    "loss": '"squared error", "log loss", "Huber loss"',
    "measure": '"MSE", "mean {loss}"',
    "model": '"Decision tree", "member {member}", "the meta-learner"',
    "node": '"the root", "node {path}"',
    "place": '"Question {number}", "the parent", "row {number}"',
    "places": '"{count} decimal places", "to {count} places"',
    "possible": '"{points} points"',
    "round": '"round {number}", "tree {number}"',
    "rows": '"rows {numbers}", "{count} rows", "no rows"; after the word "rows", just the numbers',
    "rule": 'a clause, such as "{name} wins"',
    "score": '"Training MSE", "OOB error", "Mean {loss}"',
    "side": '"yes", "no", or a category',
}
