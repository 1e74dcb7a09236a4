"""`python -m geomove` is the `geomove` command."""

from geomove.cli import main

if __name__ == "__main__":
    main()
