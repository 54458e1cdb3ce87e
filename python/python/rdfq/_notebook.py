"""HTML for notebooks. It has no script and no style sheet, and all data in it is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

ROWS_SHOWN = 20
_LONGEST_CELL = 400


def block(*parts: str) -> str:
    # The classes keep what stands between two dollar signs from being set as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def text(lines: str) -> str:
    return f'<pre style="white-space: pre-wrap">{escape(lines)}</pre>'


def table(rows: Sequence[Mapping[str, object]], total: int) -> str:
    """A column that is empty in every row is left out."""
    names = dict.fromkeys(name for row in rows for name in row)
    shown = [name for name in names if any(row.get(name) is not None for row in rows)]
    body = "".join(_row("td", (row.get(name) for name in shown)) for row in rows)
    rest = f"<p>The first {len(rows)} of {total:,}.</p>" if total > len(rows) else ""
    return f"<table><thead>{_row('th', shown)}</thead><tbody>{body}</tbody></table>{rest}"


def _row(tag: str, cells: Iterable[object]) -> str:
    style = 'style="text-align: left; white-space: pre-wrap"'
    return f"<tr>{''.join(f'<{tag} {style}>{escape(_cell(it))}</{tag}>' for it in cells)}</tr>"


def _cell(value: object) -> str:
    whole = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
    if len(whole) > _LONGEST_CELL:
        return whole[:_LONGEST_CELL] + "…"
    return "" if value is None else whole
