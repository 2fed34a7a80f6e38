"""The wording of homework: sheets, keys and feedback."""
