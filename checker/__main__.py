"""`python -m checker` is `stepcheck`."""

from checker.cli import main

if __name__ == "__main__":
    main(prog_name="stepcheck")
