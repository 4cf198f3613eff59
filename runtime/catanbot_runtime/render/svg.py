"""Building SVG elements. A point is a complex number: x is its real part, and y, which runs down, the imaginary."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

Point = complex
Attribute = str | float


def element(tag: str, *children: Element, **attributes: Attribute) -> Element:
    """Underscores in an attribute's name stand for hyphens."""
    node = Element(tag, {name.replace("_", "-"): _written(value) for name, value in attributes.items()})
    node.extend(children)
    return node


def group(*children: Element, at: Point, scale: float = 1, **attributes: Attribute) -> Element:
    """Children drawn about the origin, moved to `at`."""
    transform = f"translate({_pair(at)})" + (f" scale({scale})" if scale != 1 else "")
    return element("g", *children, transform=transform, **attributes)


def path(outline: str, **attributes: Attribute) -> Element:
    return element("path", d=outline, **attributes)


def line(*points: Point, **attributes: Attribute) -> Element:
    return path("M" + " ".join(map(_pair, points)), fill="none", **attributes)


def polygon(points: Iterable[Point], **attributes: Attribute) -> Element:
    return element("polygon", points=" ".join(map(_pair, points)), **attributes)


def circle(radius: float, at: Point = 0, **attributes: Attribute) -> Element:
    return element("circle", cx=at.real, cy=at.imag, r=radius, **attributes)


def box(width: float, height: float, at: Point = 0, **attributes: Attribute) -> Element:
    """A rectangle centred on `at`."""
    return element("rect", x=at.real - width / 2, y=at.imag - height / 2, width=width, height=height, **attributes)


def text(words: object, size: float, at: Point = 0, anchor: str = "middle", **attributes: Attribute) -> Element:
    """One line whose middle is level with `at`."""
    # Not every renderer knows `dominant-baseline`, so the baseline is lowered by half a digit's height instead.
    node = element("text", x=at.real, y=at.imag + 0.35 * size, font_size=size, text_anchor=anchor, **attributes)
    node.text = str(words)
    return node


def _pair(point: Point) -> str:
    return f"{_written(point.real)},{_written(point.imag)}"


def _written(value: Attribute) -> str:
    return value if isinstance(value, str) else f"{value:z.1f}".removesuffix(".0")
