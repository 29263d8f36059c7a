"""The commands that work on a folder. Each turns its form into a call of the command line."""

import json
import subprocess
import sys
import webbrowser
from pathlib import Path

from praat_capt.batch.calls import calls_for, edited_sounds
from praat_capt.batch.folder import ResultsFolder
from praat_capt.errors import CaptError
from praat_capt.plugin.exchange import Reply, Request
from praat_capt.plugin.forms import own_model
from praat_capt.plugin.wording import in_praat_terms
from praat_capt.settings import Settings
from praat_capt.tasks.table import VOWEL

_RESULTS = "capt_results"
_COMMAND = "import json, sys, praat_capt.cli; praat_capt.cli.main(json.load(sys.stdin))"
"""A passage can be longer than a command line may be."""
_SPEAKER_OPTIONS = {
    "one per recording": [],
    "one per subfolder": ["--speaker-from-folder"],
    "the file name up to _ or -": [r"--speaker-pattern=([^/_-]+)[^/]*$"],
}


def annotate_folder(request: Request, reply: Reply) -> None:
    results = _inside(request, "results_folder", _RESULTS)
    options = [f"--output={results}", "--report", *_options(own_model(request))]
    if passage := request.text("passage"):
        options.append(f"--text={passage}")
    if request.ticked("start_afresh"):
        options.append("--overwrite")
    report = results / "report.html"
    before = _version(report)
    _run(["annotate", *_inputs(request), *options], reply)
    if _version(report) != before and request.ticked("open_the_report"):
        webbrowser.open(report.as_uri())


def train(request: Request, reply: Reply) -> None:
    task, _, only_checked = request.text("task").partition(",")
    model = _inside(request, "model_name", f"own-{task}")
    model = model if model.suffix.lower() == ".onnx" else model.with_name(f"{model.name}.onnx")
    options = [f"--output={model}", *["--checked"] * bool(only_checked)]
    if _run(["train", task, *_labelled_inputs(request), *options], reply):
        reply.inform(f"To use it, give this as Own model in CAPT annotate:\n{model}")


def evaluate(request: Request, reply: Reply) -> None:
    own = request.file("own_model")
    models = [f"--model={own}"] if own else []
    if not own or Settings.of(**request.given("language")).language.has_model(VOWEL.name):
        models.insert(0, "--model=capt")
    _run(["evaluate", request.text("task"), *_labelled_inputs(request), *models], reply)


def create_experiment(request: Request, reply: Reply) -> None:
    kind = request.text("kind")
    # Beside the recordings, or its stimuli would later be taken for more of them.
    recordings = _folder(request, "recordings")
    folder = recordings.parent / (request.text("experiment_name") or f"{recordings.name}_{kind}")
    options = [f"--output={folder}", *_textgrids(request)]
    if _run(["experiment", "create", kind, *_inputs(request), *options], reply):
        reply.inform(
            f"For each listener, choose New > CAPT > CAPT run an experiment, and:\n{folder}"
        )


def run_experiment(request: Request, reply: Reply) -> None:
    """Only checks the folder. Praat runs the experiment."""
    folder = _folder(request, "experiment")
    if not (folder / "run.praat").is_file():
        raise CaptError(f"{folder} holds no experiment. Make one with CAPT create an experiment.")


def score_experiment(request: Request, reply: Reply) -> None:
    _run(["experiment", "score", str(_folder(request, "experiment"))], reply)


def results_folder(request: Request) -> Path:
    """The folder that was chosen, or else the results in it."""
    chosen = _folder(request, "results")
    for folder in (chosen, chosen / _RESULTS):
        if (folder / "recordings.csv").is_file():
            return folder
    raise CaptError(f"{chosen} holds no results. Use CAPT annotate a folder first.")


def catch_up(path: Path, reply: Reply) -> None:
    """Bring the tables in line with the TextGrids, with the options that they were made with."""
    folder = ResultsFolder(path)
    for arguments in calls_for(folder, edited_sounds(folder)):
        _run(["annotate", *arguments], reply)
    if any(sound.exists() for sound in edited_sounds(folder)) and not reply.errors:
        reply.inform(f"To bring the tables in {path} up to date, annotate its recordings again.")


def _folder(request: Request, field: str) -> Path:
    folder = request.path(field)
    if folder is None:
        raise CaptError(f"Choose the {field} folder first, with the Browse button.")
    if not folder.is_dir():
        raise CaptError(f"{folder} is not a folder. Choose one with the Browse button.")
    return folder


def _inside(request: Request, field: str, default: str) -> Path:
    """A name in the recordings' folder, or a whole path."""
    return _folder(request, "recordings") / Path(request.text(field) or default).expanduser()


def _inputs(request: Request) -> list[str]:
    speakers = _SPEAKER_OPTIONS[request.text("speakers")]
    return [str(_folder(request, "recordings")), *speakers, *_options(request.given("language"))]


def _labelled_inputs(request: Request) -> list[str]:
    return [*_inputs(request), *_textgrids(request), *_options(request.given("label_tier"))]


def _textgrids(request: Request) -> list[str]:
    """The results, where the corrections are. A folder without any has its own TextGrids."""
    folder = _inside(request, "results_folder", "")
    missing = request.text("results_folder") == _RESULTS and not folder.is_dir()
    return [] if missing or not request.text("results_folder") else [f"--textgrids={folder}"]


def _options(values: dict[str, str]) -> list[str]:
    """`--option=value` keeps a value that starts with a dash from being read as an option."""
    return [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]


def _version(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.is_file() else None


def _run(arguments: list[str], reply: Reply) -> bool:
    messages = reply.request_path.with_suffix(".messages")
    messages.touch()
    ended = subprocess.run(
        [sys.executable, "-P", "-c", _COMMAND],
        input=json.dumps([f"--messages-to={messages}", *arguments]),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    reply.inform(ended.stdout.strip())
    for kind, parts in map(json.loads, messages.read_text().splitlines()):
        (reply.fail if kind == "failure" else reply.inform)(in_praat_terms(parts))
    if ended.returncode and not reply.errors:
        cause = ended.stderr.strip().rpartition("\n")[2] or f"exit status {ended.returncode}"
        reply.fail(f"CAPT stopped ({cause}). Try again: what was finished is kept.")
    else:
        reply.inform(ended.stderr.strip())
    return not ended.returncode
