"""Runs the shell snippets of the README and the manual. Their Rust is run by `cargo test`.

Each page gets a fresh copy of `examples/data`. A block with a file's name after its language is
saved under that name, and the lines of a block marked `output` must be in what was last printed.
Usage: snippets.py RDFQ EXAMPLES, a binary with all features and the folder of built examples.
"""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@contextmanager
def oxigraph() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["oxigraph", "serve", "--bind", f"127.0.0.1:{port}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not is_open(port):
                time.sleep(0.1)
            yield f"127.0.0.1:{port}"
        finally:
            server.kill()


def is_open(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def run(script: str, folder: Path) -> str:
    """Runs each command. Only rdfq may exit with 1, which says that it found violations."""
    printed = ""
    for command in script.replace("\\\n", " ").splitlines():
        if command == "cargo test":  # `.ci/run` has done so.
            continue
        shell = ["bash", "-o", "pipefail", "-c", command]
        done = subprocess.run(shell, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode > command.startswith("rdfq ") or done.returncode < 0:
            sys.exit(f"{command}\nexited with {done.returncode}:\n{done.stdout}{done.stderr}")
        printed += done.stdout
    return printed


def check(page: Path, folder: Path, replacements: dict[str, str]) -> None:
    blocks = BLOCK.findall(page.read_text())
    for _, name, text in blocks:
        if "." in name:
            (folder / name).write_text(text)
    printed = ""
    for language, name, text in blocks:
        if language == "sh":
            for written, local in replacements.items():
                text = text.replace(written, local)
            printed = run(text, folder)
        elif name == "output":
            for line in text.splitlines():
                if line.strip() != "…" and line.strip() not in printed:
                    sys.exit(f"{page.name}: this was not printed:\n{line}\n\n{printed}")
        elif language == "python":
            subprocess.run([sys.executable, "-c", text], cwd=folder, check=True)
        elif language != "rust" and not name:
            sys.exit(f"{page.name}: nothing tests this block:\n{text}")


def main(rdfq: Path, examples: Path) -> None:
    os.environ["PATH"] = f"{rdfq.parent}{os.pathsep}{os.environ['PATH']}"
    with oxigraph() as address:
        replacements = {
            "localhost:7878": address,
            "cargo run -p rdfq --profile preview --example ": f"{shlex.quote(str(examples))}/",
            "cargo run --release --example ": f"{shlex.quote(str(examples))}/",
        }
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
            with tempfile.TemporaryDirectory() as folder:
                shutil.copytree(ROOT / "examples/data", folder, dirs_exist_ok=True)
                check(page, Path(folder), replacements)
            print(f"{page.name}: ok", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
