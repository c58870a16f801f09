"""The `fairodds` command."""

import sys

from . import _native
from ._cluster import Cluster

INTERRUPTED = 130


def main() -> int:
    cluster = Cluster()
    try:
        return _native.command_line(sys.argv, cluster)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as cause:
        # Only Dask raises here, and the command line shows no tracebacks.
        print(f"error: the cluster failed: {cause!r}. Check that every worker has fairodds", file=sys.stderr)
        return 1
    finally:
        if cluster.client:
            cluster.client.close()
