"""The command line that the wheel installs."""

import os
import sys

from mutarank._engine import OWN_LAUNCHER


def main() -> None:
    if not OWN_LAUNCHER.exists():
        sys.exit("error: this copy of the package has no jars; run a checkout's ./mutarank")
    os.execvp("bash", ["bash", str(OWN_LAUNCHER), *sys.argv[1:]])


if __name__ == "__main__":
    main()
