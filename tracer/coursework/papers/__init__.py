"""From a recipe to a sheet, its key and the folder that holds them."""
