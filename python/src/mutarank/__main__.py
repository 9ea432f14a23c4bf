"""The command line that the wheel installs."""

import os
import sys

from mutarank._engine import own_launcher


def main() -> None:
    launcher = own_launcher()
    if launcher is None:
        sys.exit("error: this copy of the package has no jars; install a wheel")
    os.execvp(launcher[0], [*launcher, *sys.argv[1:]])


if __name__ == "__main__":
    main()
