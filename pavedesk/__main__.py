import sys

from pavedesk.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
