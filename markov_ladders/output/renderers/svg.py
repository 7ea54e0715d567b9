"""A drawing as SVG."""

from html import escape

from ..documents.blocks import plain
from ..drawing import Drawing, Label, Shape


def svg(drawing: Drawing) -> str:
    """A cell is 100 units wide, and each carries its square's number as data."""

    def shape(it: Shape, extra: str = "") -> str:
        points = " ".join(f"{100 * x:.1f},{-100 * y:.1f}" for x, y in it.points)
        stroke = f' stroke="{it.stroke}" stroke-width="{100 * it.width:g}"' if it.stroke else ""
        tag = "polygon" if it.fill else "polyline"
        return f'<{tag} points="{points}" fill="{it.fill or "none"}"{stroke}{extra}/>'

    def label(it: Label) -> str:
        x, y, size = 100 * it.x, -100 * it.y + 35 * it.size, 100 * it.size
        where = f'x="{x:.1f}" y="{y:.1f}" font-size="{size:.1f}"'
        return f'<text {where} stroke-width="{22 * it.size:.1f}">{escape(plain(it.text))}</text>'

    box = f"-5 {-100 * drawing.top - 5} {100 * drawing.width + 10} {100 * drawing.height + 10}"
    return "\n".join(
        [
            f'<svg class="board" viewBox="{box}" role="img" '
            f'aria-label="{escape(plain(drawing.title))}" '
            f'style="max-width:{max(6 * drawing.width, 14)}em">',
            *(shape(cell, f' data-square="{square}"') for square, cell in drawing.cells.items()),
            '<g class="pieces" stroke-linecap="round" stroke-linejoin="round" '
            'pointer-events="none">',
            *map(shape, drawing.pieces),
            '</g><g font-family="sans-serif" font-weight="bold" text-anchor="middle" fill="#222" '
            'stroke="#fff" stroke-linejoin="round" paint-order="stroke" pointer-events="none">',
            *map(label, drawing.labels),
            "</g></svg>",
        ]
    )
