"""The file to give to `spark-submit`."""

import sys

from rdfq_spark import main

if __name__ == "__main__":
    sys.exit(main())
