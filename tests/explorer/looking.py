"""What a person would see and do on a page."""

from playwright.sync_api import expect

MARKUP = "</script><img src=x onerror=document.title='run'>"


def slide_to(page, f):
    """The count that the slider shows at f."""
    page.locator("#top-items").fill(str(f))
    return int(page.text_content("#count").replace(",", ""))


def open_view(page, name):
    page.locator("#tabs").get_by_text(name).click()
    expect(page.locator("#tabs [aria-current]")).to_have_text(name)


def table(page):
    return page.locator("#rows tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


def sides(rules):
    """The first two cells of each row, as the table would show these rules."""
    rows = rules.select("antecedent", "consequent").rows()
    return [[" + ".join(side) for side in row] for row in rows]


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path()


def overflowing(page):
    """What reaches past the edge of its card or of the window, outside any box that scrolls."""
    return page.evaluate(
        """() => [...document.querySelectorAll("body *")].filter(node => {
            const own = node.getBoundingClientRect();
            const frame = (node.parentElement.closest(".card") ?? document.documentElement)
                .getBoundingClientRect();
            return own.width > 0 && !node.closest(".scrolls > *")
                && (own.right > frame.right + 1 || own.left < frame.left - 1);
        }).map(node => node.outerHTML.slice(0, 80))"""
    )
