"""The Jinja environment of the result page and the site.

A page is one file, so templates include their styles and scripts instead of linking to them.
"""

from functools import cache
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup

from pts_py.reporting.pages.graphs import graph_id, with_separators
from pts_py.reporting.pages.template_cache import TemplateCache
from pts_py.reporting.version import VERSION

FOLDER = Path(__file__).parent


@cache
def environment() -> Environment:
    """Loads `NAME` from `templates/` and `site/NAME` from `site/templates/`. It escapes."""
    site = PrefixLoader({"site": FileSystemLoader(FOLDER / "site" / "templates")})
    jinja = Environment(
        loader=ChoiceLoader([FileSystemLoader(FOLDER / "templates"), site]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=TemplateCache(),
    )
    jinja.globals.update(
        version=VERSION,
        asset=asset,
        css_text=css_text,
        graph_id=graph_id,
        with_separators=with_separators,
    )
    return jinja


def css_text(text: str) -> Markup:
    """Any text as a CSS string."""
    return Markup('"{}"'.format("".join(c if c.isalnum() else f"\\{ord(c):06x}" for c in text)))


@cache
def asset(path: str) -> Markup:
    """One of our own style sheets or scripts, by its path below this package."""
    return Markup((FOLDER / path).read_text(encoding="utf-8"))
