"""The start of `changegraph` and of `python -m changegraph`."""

import sys

_INTERRUPTED = 130


def main() -> None:
    try:  # Ctrl-C can come while the command line is still being imported
        from changegraph.cli.main import run

        run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
