"""The language manual: as Markdown, as HTML, and as a glossary that describes completions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from catanbot.hosting.workshop.writing.highlight import highlights, tokens_of

_NAME = "language.md"


@cache
def manual_text() -> str:
    """Reads the manual from inside the package in a wheel, and from docs/ in a checkout."""
    packaged = files("catanbot.hosting.workshop") / _NAME
    return (packaged if packaged.is_file() else Path(__file__).parents[4] / "docs" / _NAME).read_text("utf-8")


@cache
def manual_html() -> str:
    """Each heading gets a `data-section`, which links name in `data-goes-to`. Links to other pages become text."""
    markdown = _markdown()
    tokens = markdown.parse(manual_text())
    for token, inside in pairwise(tokens):
        if token.type == "heading_open":
            token.attrs["data-section"] = "-".join(re.sub(r"[^\w\s-]", "", inside.content).lower().split())
        if inside.children:
            inside.children = list(_with_local_links(inside.children))
    return str(markdown.renderer.render(tokens, markdown.options, {}))


@cache
def glossary() -> Mapping[tuple[str, str], str]:
    """The descriptions in the manual's tables, keyed by the first heading in lower case and the name described."""
    meanings = {}
    for table in SyntaxTreeNode(_markdown().parse(manual_text())).children:
        if table.type == "table":
            head, body = table.children
            headings = [_plain(cell).lower() for cell in head.children[0].children]
            # Skip a column of short names, which describes nothing.
            column = next(place for place, heading in enumerate(headings) if place and "name" not in heading)
            for row in body.children:
                for code in row.children[0].walk():
                    if code.type == "code_inline" and (words := tokens_of(code.content)):
                        meanings[headings[0], words[0].text] = _plain(row.children[column])
    return meanings


def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False, "highlight": _highlighted}).enable("table")


def _highlighted(text: str, language: str, _: str) -> str:
    pieces, done = [], 0
    for start, end, token_class in highlights(text) if language == "bot" else ():
        pieces += [escape(text[done:start]), f'<span class="is-{token_class}">{escape(text[start:end])}</span>']
        done = end
    return "".join(pieces) + escape(text[done:])


def _with_local_links(tokens: Sequence[Token]) -> Iterator[Token]:
    is_local = False
    for token in tokens:
        if token.type == "link_open":
            target = str(token.attrs["href"])
            is_local = target.startswith("#")
            token.attrs = {"href": "#/write", "data-goes-to": target.removeprefix("#")}
        if is_local or token.type not in ("link_open", "link_close"):
            yield token


def _plain(cell: SyntaxTreeNode) -> str:
    return "".join(node.content for node in cell.walk() if node.type in ("text", "code_inline"))
