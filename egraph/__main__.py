import sys

from egraph.cli import main

sys.exit(main())
