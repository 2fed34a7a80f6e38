"""Tracing a model that scikit-learn or XGBoost has fitted. Neither is imported for the other's."""

from tracer.fitted.explaining import explained_run, settings_taken

__all__ = ["explained_run", "settings_taken"]
