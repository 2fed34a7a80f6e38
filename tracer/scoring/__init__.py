"""Criteria, losses, and the scan that scores a node's candidate splits."""
