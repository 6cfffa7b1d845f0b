"""Work out a table's layout and the role of each column, or ask."""
