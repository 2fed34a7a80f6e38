"""AdaBoost, SAMME and AdaBoost.R2."""
