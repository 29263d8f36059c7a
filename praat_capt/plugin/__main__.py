"""What the scripts run: `python -m praat_capt.plugin REQUEST`.

Someone is waiting after a click, and most of the wait is Python's start and end. So this goes
round the command line's parser, seldom collects garbage, and skips the teardown.
"""

import gc
import os
import sys
from pathlib import Path

from praat_capt import ONE_BLAS_THREAD, RARE_COLLECTIONS

if __name__ == "__main__":
    gc.set_threshold(RARE_COLLECTIONS)
    os.environ.update(ONE_BLAS_THREAD | os.environ)

    from praat_capt.plugin.serving import serve

    serve(Path(sys.argv[1]))
    os._exit(0)
