"""The only code that knows the graph engine: Ladybug, or Kuzu, whose interface is the same."""
