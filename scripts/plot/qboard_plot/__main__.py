import sys

from qboard_plot.cli import main

sys.exit(main())
