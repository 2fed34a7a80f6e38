"""What a chart looks like in every format: its colours, marks, ranges and ticks."""
