"""Where the `arithmoscope` command starts, also as `python -m arithmoscope`."""

from arithmoscope.cli.main import main

if __name__ == "__main__":
    main()
