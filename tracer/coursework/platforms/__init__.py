"""What course platforms and spreadsheets give and take."""
