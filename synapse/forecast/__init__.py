"""What else will probably have to change.

No one sign is good: most symbols have too short a history for co-change, and most neighbours in
the graph stay as they are. `habits.py` has what history says, `texts.py` and `likeness.py` what
words do. `signs.py` gathers every sign for a symbol, `ranking.py` weighs them together, and
`reasons.py` words them. `project/forecast.py` gives them their history, and `project/backtest.py`
scores them on past commits.
"""
