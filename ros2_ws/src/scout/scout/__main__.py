"""`python -m scout`"""

from scout.cli.main import main

if __name__ == "__main__":
    main()
