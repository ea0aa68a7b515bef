CART = """from shop.tax import apply_tax


def total(prices):
    return apply_tax(sum(prices))


def count(prices):
    return len(prices)
"""
TAX = "def apply_tax(amount):\n    return amount * 1.2\n"
SHOP = {"shop/cart.py": CART, "shop/tax.py": TAX}


def requests(project, symbol):
    """What the agents' edits of a symbol were for."""
    return [edit.request for edit in project.index.show(symbol).agent_edits]
