"""One click: read the script's request, do it, and always leave a status file."""

import contextlib
import importlib
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from praat_capt.errors import CaptError, explain
from praat_capt.plugin.exchange import Reply, Request
from praat_capt.plugin.installation import DEFAULT_MODELS, check_scripts, sweep

_FEWER_MODELS = {"candidates": ("encoder", "formant", "backness"), "typed": (), "clicked": ()}


def serve(request_path: Path) -> None:
    _silence()
    request_path.with_suffix(".started").touch()
    reply = Reply(request_path)
    try:
        check_scripts(request_path.parents[1])
        request = Request.read(request_path)
        with _loading_models(_FEWER_MODELS.get(request.command, DEFAULT_MODELS)):
            from praat_capt.plugin.forms import remember

            remember(request)
            # Only the command's own module is imported, for a quick start.
            module = importlib.import_module(f"praat_capt.plugin.{request.module}")
        getattr(module, request.command)(request, reply)
    except Exception as error:
        reply = Reply(request_path)  # its objects may be half-written
        reply.fail(explain(error))
    reply.send()
    sweep(request_path.parents[1])


@contextlib.contextmanager
def _loading_models(tasks: Sequence[str]) -> Iterator[None]:
    """onnxruntime releases the interpreter's lock, so another core can load while this imports."""
    from praat_capt.inference.models import load_model

    def load() -> None:
        with contextlib.suppress(CaptError):  # it is raised again if the model is needed
            for task in tasks:
                load_model(task, "capt")

    sys.setswitchinterval(0.0002)
    loader = threading.Thread(target=load)
    loader.start()
    yield
    loader.join()


def _silence() -> None:
    """Praat hangs on much standard error, and waits for any browser that inherits its pipes."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
