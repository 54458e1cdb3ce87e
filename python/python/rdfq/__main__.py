"""The `rdfq` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Until the command sets its own handler, Python's would put Ctrl-C off to the end.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["rdfq", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
