"""Reading and saving the category rules that the graph holds."""

from venuerec.cypher.graph import Transaction
from venuerec.cypher.store import only_row
from venuerec.domain.categories import CategoryRules

_last_read = ("", CategoryRules())  # with its random token, so it serves any database


def read_rules(transaction: Transaction) -> CategoryRules:
    global _last_read
    token, rules = _last_read
    found = only_row(transaction.run("store/rules", held=token))
    if found["text"] is not None:
        rules = CategoryRules.from_json(found["text"])
        _last_read = found["token"], rules
    return rules


def save_rules(transaction: Transaction, rules: CategoryRules) -> None:
    transaction.run("store/save_rules", text=rules.to_json())
