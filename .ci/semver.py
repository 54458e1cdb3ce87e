"""Fails if a program written against the release would break.

cargo-semver-checks compares each crate with the release. It cannot follow a re-export into another
crate, and knows no types, features or flags. So all that the release listed in `api/` must also be
listed there today. Usage: semver.py [FEATURES], such as --all-features, with `api/` up to date.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

RELEASE = "a1ff785"
TOOL_VERSION = "0.51.0"
ROOT = Path(__file__).resolve().parents[1]
CACHE = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo") / "rdfq-ci"

# For an item and one of its released signatures, today's, which takes every call that it took.
WIDENED = {
    ("rdfq::Audit", "pub fn with_lineage(self, lineage: Lineage) -> Self"): (
        "pub fn with_lineage(self, lineage: impl Origins + 'static) -> Self"
    ),
}
# The release hid these by hiding their `impl` block, which cargo-semver-checks does not see.
NEVER_OFFERED = ("Error::io ", "rdfq_core::Finding::new ")

Listing = dict[str, set[str]]


def output_of(*command: str) -> bytes:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def installed_tool() -> Path:
    root = CACHE / f"cargo-semver-checks-{TOOL_VERSION}"
    tool = root / "bin/cargo-semver-checks"
    if not tool.exists():
        # Optimising it takes longer than it saves.
        plain = {"OPT_LEVEL": "0", "LTO": "off", "CODEGEN_UNITS": "16"}
        profile = {f"CARGO_PROFILE_RELEASE_{key}": value for key, value in plain.items()}
        install = ["cargo", "install", "--locked", "--version", TOOL_VERSION, "--root", str(root)]
        subprocess.run([*install, "cargo-semver-checks"], env=os.environ | profile, check=True)
    return tool


def document(workspace: Path, target: Path, features: list[str]) -> Path:
    """Writes rustdoc's JSON, with the dependencies that `cargo doc` has built for this tree."""
    settings = {"RUSTDOC": f"{ROOT}/.ci/rustdoc-json", "CARGO_BUILD_BUILD_DIR": f"{ROOT}/target"}
    if workspace != ROOT:
        # Or cargo would take this tree's builds for those of the same name in the other.
        settings["RUSTC_WORKSPACE_WRAPPER"] = "env"
    shutil.rmtree(target / "doc", ignore_errors=True)
    doc = ["cargo", "doc", "--quiet", "--locked", "--profile", "quick", "--no-deps", *features]
    doc += ["--target-dir", str(target)]
    subprocess.run(doc, cwd=workspace, env=os.environ | settings, check=True)
    return target / "doc"


def released_docs(features: list[str]) -> Path:
    recipe = output_of("rustdoc", "--version") + (ROOT / ".ci/rustdoc-json").read_bytes()
    key = hashlib.sha256(recipe + " ".join(features).encode()).hexdigest()[:16]
    docs = CACHE / f"{RELEASE}-{key}"
    if not docs.exists():
        with tempfile.TemporaryDirectory(dir=CACHE) as tree:
            archive = output_of("git", "archive", RELEASE)
            subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
            document(Path(tree), Path(tree, "target"), features).rename(docs)
    return docs


def breaks(tool: Path, released: Path, today: Path, listed: Listing) -> Iterator[str]:
    """What cargo-semver-checks finds in one crate, less the items that only moved."""
    check = [str(tool), "semver-checks", "--release-type", "minor", "--color", "never"]
    check += ["--baseline-rustdoc", str(released), "--current-rustdoc", str(today)]
    run = subprocess.run(check, capture_output=True, text=True)
    failures = re.findall(
        r"^--- failure (\w+):.*?^Failed in:\n((?:  [^\n]*\n)+)", run.stdout, re.M | re.S
    )
    counted = re.search(r" [1-9]\d* checks: \d+ pass(?:, (\d+) fail)?", run.stderr)
    if not counted or int(counted[1] or 0) != len(failures) or (run.returncode and not failures):
        yield f"{released.stem} could not be checked:\n{run.stdout}{run.stderr}"
    for lint, places in failures:
        for place in map(str.strip, places.splitlines()):
            is_missing = re.fullmatch(r"(struct|enum|trait|function)_missing", lint)
            has_moved = is_missing and place.split()[1].rstrip(",") in listed
            if not has_moved and not place.startswith(NEVER_OFFERED):
                yield f"{released.stem}: {lint}: {place}"


def members(line: str) -> set[str]:
    """A declaration in parts, since it may gain variants, fields or methods."""
    line = re.sub(r"// (Required|Provided) \w+|\(?/\* private fields \*/(\);)?", "", line)
    if not re.match(r"(#\[\w+\])?pub (enum|struct|trait) ", line):
        return {line}
    # cargo-semver-checks compares the numbers of variants, written or not.
    line = re.sub(r" = -?\d+,", ",", line)
    # Nobody else can build such a struct, so it may gain private fields.
    line = re.sub(r"^(#\[non_exhaustive\]pub struct \w+);", r"\1", line)
    ends = r"(?<=\{ \.\.\. \})|;|\{(?! \.)|(?<!\. )\}" if "pub trait " in line else r"[{}]|,(?= )"
    return {part.strip() for part in re.split(ends, line)} - {""}


def rust_listing(text: str) -> Listing:
    listing: Listing = {}
    for head, *lines in (block.splitlines() for block in re.split(r"\n(?=\S)", text)):
        item, _, features = head.partition(", from ")[0].partition(": ")
        listing[item] = set(features.split()) - {"none"}
        listing[item].update(*(members(line.strip()) for line in lines))
    return listing


def command_listing(text: str) -> Listing:
    """Each command's arguments, flags, values and fixed defaults. Their help may be reworded."""
    listing: Listing = {}
    for command, *lines in (block.splitlines() for block in text.split("\n# ")[1:]):
        parts = listing[command] = set()
        for line in lines:
            if found := re.match(r"(?:(-\w), )?(--[\w-]+|[<\[][A-Z_]+[>\]]\S*)( <)?", line):
                short, name, has_value = found.groups()
                parts.add(f"{name} with a value" if has_value else name)
                parts.update([f"{name} as {short}"] if short else [])
                parts.update(f"{name} {it}" for it in re.findall(r"\[default: \S+\]", line))
                for values in re.findall(r"\[possible values: (.*?)\]", line):
                    parts.update(f"{name} {value}" for value in values.split(", "))
    return listing


def with_moved_items(listing: Listing, docs: Path) -> Listing:
    """Adds to a re-export the lines of its home crate, as an inlined page spells out aliases."""
    whole = {item: set(lines) for item, lines in listing.items()}
    for file in docs.glob("*.json"):
        crate = json.loads(file.read_bytes())
        for entry in crate["index"].values():
            use = entry["inner"].get("use")
            origin = use and entry["visibility"] == "public" and crate["paths"].get(str(use["id"]))
            if not origin or origin["crate_id"] == 0:
                continue
            for home in (it for it in listing if it.startswith(f"{origin['path'][0]}::")):
                name = home.rpartition("::")[2]
                if use["is_glob"] or name == use["name"]:
                    whole.get(f"{file.stem}::{name}", set()).update(listing[home])
    return whole


def lost(file: str, parse: Callable[[str], Listing], today: Listing) -> Iterator[str]:
    for item, parts in parse(output_of("git", "show", f"{RELEASE}:{file}").decode()).items():
        if item not in today:
            yield f"{file} has lost {item}"
            continue
        for part in sorted(parts - today[item]):
            if WIDENED.get((item, part)) not in today[item]:
                yield f"{file} has lost from {item}: {part}"


def main(features: list[str]) -> None:
    tool = installed_tool()
    released = sorted(released_docs(features).glob("*.json"))
    docs = document(ROOT, ROOT / "target/semver", features)
    items = with_moved_items(rust_listing((ROOT / "api/rust.txt").read_text()), docs)
    commands = command_listing((ROOT / "api/commands.txt").read_text())
    faults = [
        *lost("api/rust.txt", rust_listing, items),
        *lost("api/commands.txt", command_listing, commands),
        *(fault for crate in released for fault in breaks(tool, crate, docs / crate.name, items)),
    ]
    if faults or not released:
        sys.exit("\n".join(faults) or f"rustdoc wrote no JSON for {RELEASE}")
    print(f"{len(released)} crates and {len(commands)} commands keep what {RELEASE} released")


if __name__ == "__main__":
    main(sys.argv[1:])
