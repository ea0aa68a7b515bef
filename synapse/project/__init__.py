"""An open project: its graph, its memory and its history, brought together.

The folders below this one each know one of the three. `impact` with the runes on the way, or heat
for a symbol that was renamed, needs several, and is put together here so that `Index` can stay a
list of delegates. Start at `parts.py`.
"""
