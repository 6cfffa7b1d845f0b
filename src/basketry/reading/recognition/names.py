"""Recognise columns by their usual names. Nothing here looks at data."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from basketry.baskets.audit import listed
from basketry.errors import BasketryError, nearest, option
from basketry.options.reading import ReadOptions

_ID = ("id", "number", "no", "num", "nr", "nbr", "key", "code", "ref", "reference")
_NAME = ("name", "title", "description", "desc")
_THING = ("product", "item", "article", "prod", "stock", "goods", "material", "variant")
_NUMBERED = re.compile(r"(items?|products?|articles?|sku|prod|v|x|col|column|field|)(\d{1,9})")


def _ids(*nouns: str, bare: bool = True) -> list[str]:
    suffixes = (*_ID, "") if bare else _ID
    return [name for noun in nouns for end in suffixes for name in (noun + end, end + noun)]


#: For each role, the usual names in ``plain`` form, best first.
USUAL: dict[str, list[str]] = {
    "basket": [
        *_ids("basket", "order", "invoice", "transaction", "receipt", "ticket", "bill", "cart"),
        *_ids("salesorder", "txn", "trans", "trx", "tx", "checkout", "session", "visit"),
        *_ids("salesdocument", "usersession"),
        *_ids("sale", "sales", "purchase", "check", "document", "amazonorder", bare=False),
        *("tid", "ordername", "orders", "transactions", "baskets"),
    ],
    "customer": [
        *_ids("customer", "member", "user", "client", "household", "shopper", "cust", "buyer"),
        *("customername", "customeremail", "email", "loyaltycard", "loyaltyid"),
    ],
    "code": [
        *("variantsku", "productvariantsku", "lineitemsku", "linesku", "productsku", "itemsku"),
        *_ids("sku"),
        *_ids(*_THING, bare=False),
        *("upc", "ean", "gtin", "barcode", "plu", "asin", "isbn", "material"),
    ],
    "label": [
        *(thing + end for end in _NAME for thing in (*_THING, "lineitem", "line")),
        *("item", "product", "article", "lineitem", "menuitem", "productservice"),
        *("orderlinesproduct", "description", "desc", "productdetail", "itempurchased"),
        *("items", "products", "articles", "lineitems", "itemlist", "productlist", "itemset"),
        *("itemspurchased", "purchaseditems", "itemnames", "productnames", "goods", "skus"),
    ],
    "quantity": [
        *("quantity", "qty", "lineitemquantity", "itemquantity", "productquantity", "itemqty"),
        *("quantityordered", "orderquantity", "orderqty", "qtyordered", "quantitypurchased"),
        *("quantitysold", "qtysold", "salesquantity", "salesqty", "netquantity", "productqty"),
        *("units", "unitsales", "unitssold", "quantityrefund", "transactionqty", "pieces"),
        *("netitemssold", "linequantity", "orderlinesquantity", "quantityshipped"),
    ],
    "price": [
        *("unitprice", "lineitemprice", "itemprice", "itemcost", "price", "priceeach"),
        *("productprice", "priceperunit", "saleprice", "salesprice", "sellingprice", "lineprice"),
    ],
    "total": [
        *("linetotal", "lineamount", "itemtotal", "linesubtotal", "salesvalue", "storesales"),
        *("netsales", "grosssales", "salesamount", "sales", "revenue", "totalprice"),
    ],
    "date": [
        *(
            noun + end
            for noun in ("order", "invoice", "transaction", "purchase", "sale", "sales", "receipt")
            for end in ("date", "datetime", "timestamp", "dt")
        ),
        *("date", "datetime", "timestamp", "createdat", "billdate", "txndate", "transdate"),
        *(
            "datecreated",
            "createddate",
            "orderedat",
            "thedate",
            "tdat",
            "paidat",
            "eventtime",
            "day",
        ),
    ],
    "segment": [
        *("segment", "customersegment", "storename", *_ids("store", "shop", "branch", "outlet")),
        *("country", "region", "channel", "saleschannel", "location", "storelocation"),
        *("shippingcountry", "billingcountry", "countrycodebilling", "countrycodeshipping"),
    ],
    "place": [
        *_ids("store", "shop", "branch", "outlet", "till", "register", "terminal", "pos", "lane"),
        *("storename", "location", "storelocation"),
    ],
    "status": [
        *("cancelledat", "canceledat", "void", "voided", "isvoid", "orderstatus", "status"),
        *("financialstatus", "transactiontype", "receipttype", "saletype", "type"),
    ],
    "index": [
        "",
        "index",
        "unnamed0",
        "indexlevel0",
        "id",
        "row",
        "rowid",
        "rownames",
        "rowlabels",
        "no",
    ],
    "sum": ["total", "grandtotal", "totalresult", "sum", "all"],
}
_RANKS = {
    role: {name: rank for rank, name in enumerate(dict.fromkeys(names))}
    for role, names in USUAL.items()
}


@dataclass(frozen=True)
class Columns:
    """The column in each role."""

    basket: tuple[str, ...] = ()
    item: str | None = None
    label: str | None = None
    quantity: str | None = None
    status: str | None = None
    price: str | None = None
    date: str | None = None
    segment: str | None = None
    customer: str | None = None
    keep: tuple[str, ...] = ()
    #: The basket is a customer, on one day if there are dates, since no column numbers the orders.
    by_customer: bool = False

    @property
    def by_day(self) -> bool:
        return self.by_customer and len(self.basket) > 1

    def roles(self) -> dict[str, str | tuple[str, ...]]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {role: value for role, value in values.items() if value and role != "by_customer"}

    def used(self) -> list[str]:
        groups = ((each,) if isinstance(each, str) else each for each in self.roles().values())
        return list(dict.fromkeys(name for group in groups for name in group))


@functools.lru_cache(maxsize=1 << 17)
def plain(name: str) -> str:
    """A name without its letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def usual(role: str, names: Sequence[str]) -> str | None:
    """The name that best fits a role. A unit in brackets, as in ``Price (EUR)``, is ignored."""
    ranks = _RANKS[role]
    found = [(ranks[key], at) for at, name in enumerate(names) if (key := _key(name)) in ranks]
    return names[min(found)[1]] if found else None


@functools.lru_cache(maxsize=1 << 17)
def _key(name: str) -> str | None:
    key = plain(re.sub(r"(?<=\w)\s*[(\[][^()\[\]]*[)\]]\s*$", "", name))
    if not key and name.strip() not in ("", "#"):
        return None
    # "Item #" numbers the lines of an order in WooCommerce, and "Order #" numbers the orders.
    return None if key == "item" and "#" in name else key


def numbered_items(names: Sequence[str]) -> list[str]:
    """Columns such as Item 1, Item 2 and Item 3, or R's V1, V2 and V3."""
    found = {name: match for name in names if (match := _NUMBERED.fullmatch(plain(name)))}
    words = {match[1] for match in found.values()}
    numbers = [int(match[2]) for match in found.values()]
    in_order = any(numbers == list(range(first, first + len(found))) for first in (0, 1))
    return list(found) if len(found) > 1 and len(words) == 1 and in_order else []


def is_line_total(name: str) -> bool:
    """Whether a column of money holds what a whole line cost, and not one unit."""
    whole = re.search("total|amount|revenue|value|sum|turnover", plain(name))
    return usual("total", [name]) is not None or (bool(whole) and "unit" not in plain(name))


def find_column(wanted: str, names: Sequence[str], role: str | None = None) -> str:
    """The column that a user means, whatever its case and spacing, or an error."""
    if wanted in names:
        return wanted
    for key in (plain(wanted), f"column{plain(wanted)}"):
        if key and len(matches := [name for name in names if plain(name) == key]) == 1:
            return matches[0]
    raise BasketryError(
        f"There is no column {wanted!r}{f' for {option(role)}' if role else ''}."
        f"{nearest(wanted, names, 3)} The columns are {listed(names, 40)}."
    )


def named_columns(names: Sequence[str], options: ReadOptions) -> Columns:
    """The columns that the options name."""
    single = {
        role: find_column(value, names, role)
        for role in ("item", "label", "quantity", "status", "price", "date", "segment")
        if isinstance(value := getattr(options, role), str)
    }
    basket = tuple(
        dict.fromkeys(find_column(name, names, "basket") for name in options.basket or ())
    )
    keep = tuple(find_column(name, names, "keep") for name in options.keep or ())
    if single.get("item") in basket:
        raise BasketryError(
            f"The column {single['item']!r} cannot be both {option('basket')} and {option('item')}."
        )
    return Columns(basket=basket, keep=keep, by_customer=False, **single)


def recognise_columns(names: Sequence[str], options: ReadOptions) -> Columns:
    """The roles of columns: those that the options name, and the rest by their usual names.

    ``basket`` stays empty, and ``item`` None, where no name fits.
    """
    given = named_columns(names, options)
    free = [name for name in names if name not in (given.item, given.label, given.quantity)]
    found = replace(
        given,
        date=given.date or usual("date", free),
        segment=given.segment or usual("segment", free),
        customer=usual("customer", free),
    )
    free = [name for name in free if name not in (*given.basket, given.price, given.segment)]
    found = replace(found, price=given.price or usual("price", free) or usual("total", free))
    if options.quantity is None:
        found = replace(found, quantity=usual("quantity", free))
    if options.status is None:
        found = replace(found, status=usual("status", free))
    if given.item is None:
        code, label = usual("code", free), given.label or usual("label", free)
        if code and not label:
            label = next((name for name in free if plain(name) in ("name", "title")), None)
            label = None if _is_shopify(names) else label
        found = replace(found, item=code or label, label=label if code else None)
    if found.label == found.item:
        found = replace(found, label=None)
    return found if given.basket else _with_basket(found, free)


def _is_shopify(names: Sequence[str]) -> bool:
    """Shopify calls the order's number "Name"."""
    return any(plain(name).startswith(("lineitem", "linesku", "linetitle")) for name in names)


def _with_basket(found: Columns, free: Sequence[str]) -> Columns:
    order = usual("basket", free)
    if order is None and _is_shopify([found.item or "", *free]):
        order = next((name for name in free if plain(name) == "name"), None)
    if order:
        return replace(found, basket=(order,))
    basket = tuple(name for name in (found.customer, found.date) if name)
    return replace(found, basket=basket, by_customer=True) if found.customer else found
