import sys

from patina_rtos.cli import main

sys.exit(main())
