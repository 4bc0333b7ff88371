from textwrap import dedent

from diagram.core.base import Link, View
from diagram.types.classes.notation import attribute_text, method_text
from pipeline.code import reading
from pipeline.code.choice import Choice
from pipeline.code.files import packed
from pipeline.intake.bundles import as_zip, open_archive
from pipeline.intake.documents import ReadingLimits
from tests.files import archive

SHOP = {
    "shop/__init__.py": "from .orders import Order",
    "shop/orders.py": """
        from shop.stock.items import Item
        class Order:
            items: list[Item]
            note: str
            def pay(self, card: "Card"):
                card.charge(self.total())
            def total(self): ...
            def unrelated(self): return "never read"
        class Card:
            def charge(self, amount): ...
        class RushOrder(Order): ...
        """,
    "shop/stock/__init__.py": "",
    "shop/stock/items.py": "class Item:\n    price: int\nclass StockError(Exception): ...",
}


def zipped(files):
    return archive({path: dedent(text).lstrip("\n") for path, text in files.items()})


def code(files, /, **limits):
    bundle = open_archive(as_zip(zipped(files), "z"), "z", ReadingLimits(**limits))
    return packed(bundle.project.sources)


def read(files, type_=None, readable=40, **choice):
    return reading.read(code(files), Choice(type_, **choice), readable)


def said(found):
    return " ".join(map(str, found.notices))


def names(diagram):
    return sorted(e.name for e in diagram.elements() if not e.is_container)


def joints(diagram):
    """As "Order association Item items *"."""
    named = {element.id: element.name for element in diagram.elements()}
    found = set()
    for line in (item for item in diagram.items() if isinstance(item, Link)):
        more = (getattr(line, key, "") for key in ("target_role", "target_multiplicity"))
        kind = getattr(line, "kind", "") or line.source_multiplicity
        found.add(" ".join(filter(None, (named[line.source], kind, named[line.target], *more))))
    return found


def element(diagram, name):
    (found,) = (each for each in diagram.elements() if each.name == name)
    return found


def members(diagram, name):
    owner = element(diagram, name)
    return [
        *owner.literals,
        *(attribute_text(each, View()) for each in owner.attributes),
        *(method_text(each, View()) for each in owner.methods),
    ]
