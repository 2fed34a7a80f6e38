"""Worked solutions for decision trees, bagging, random forests and boosting."""
