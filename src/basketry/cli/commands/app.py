"""``basketry app``."""

from basketry.cli.frame import Request, command
from basketry.errors import BasketryError
from basketry.options.app import AppOptions


@command(AppOptions, source="None. The file is chosen on the page.", reads=False, emits=False)
def app(request: Request) -> None:
    """Open a page on this computer that goes from a file of orders to the explorer.

    It runs until Ctrl-C, and then removes the copies of the files that it was given.
    """
    if request.files:
        raise BasketryError(
            "The app takes no file here. Run basketry app, and drop it on the page."
        )
    from basketry.app import serve

    serve(request.options(AppOptions), request.say)
