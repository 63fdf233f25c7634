"""The `hgm` command, as `pip` installs it."""

import os
import signal
import sys

from . import _native


def main() -> None:
    """Hands the process over to the command."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if "XDG_RUNTIME_DIR" not in os.environ:
        # Mesa would look for a display, and complain on stderr that there is none.
        os.environ["NODEVICE_SELECT"] = "1"
    sys.exit(_native.main(sys.argv))


if __name__ == "__main__":
    main()
