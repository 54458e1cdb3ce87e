"""Prints the public API from the pages that `cargo doc` wrote, for `api/rust.txt`."""

import html
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
HEADER = re.compile(r'<h[34] class="code-header">(.*?)</h[34]>', re.DOTALL)
AUTOMATIC = ("Send", "Sync")


def plain(markup: str) -> str:
    markup = re.sub(r"<summary.*?</summary>", "", markup).replace("<div", " <div")
    text = " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup)).split())
    return text.replace("( ", "(").replace(", )", ")").replace(" ⓘ", "")


def section(page: str, name: str) -> list[str]:
    """The declarations under one heading."""
    start = page.partition(f'<h2 id="{name}"')[2]
    body = re.split(r'<h2 id="[^"]+" class="section-header', start)[0]
    return [plain(header) for header in HEADER.findall(body)]


def lines(page: str) -> Iterator[str]:
    yield from map(plain, DECLARATION.findall(page)[:1])
    yield from sorted(it for it in section(page, "implementations") if not it.startswith("impl"))
    yield from (it for it in section(page, "trait-implementations") if it.startswith("impl"))
    for header in section(page, "synthetic-implementations"):
        if any(f" {name} for " in header for name in AUTOMATIC):
            yield header


def main(docs: Path) -> None:
    for crate in sorted(docs.glob("rdfq*/all.html")):
        for link in re.findall(r'<li><a href="([\w/]+\.\w+\.html)"', crate.read_text()):
            *modules, file = link.split("/")
            item = "::".join([crate.parent.name, *modules, file.split(".")[1]])
            page = (crate.parent / link).read_text()
            # Another crate may have an item of its own by the same name.
            is_own = f"src/{crate.parent.name}/" in page.partition('id="implementations')[0]
            if not is_own and (docs / "rdfq_core" / link).exists():
                print(f"{item}, from rdfq_core")
            else:
                print(item, *lines(page), sep="\n    ")
    root = Path(__file__).parents[1]
    for manifest in [root / "Cargo.toml", *sorted(root.glob("crates/*/Cargo.toml"))]:
        keys = tomllib.loads(manifest.read_text())
        features = [it for it in keys.get("features", ["none"]) if not it.startswith("_")]
        print(f"features of {keys['package']['name']}:", *features)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
