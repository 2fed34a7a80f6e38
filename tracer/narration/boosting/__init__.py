"""Gradient boosting and XGBoost."""
