import re
import shutil
import sys

import pytest
from click.testing import CliRunner

from praat_capt.cli import cli
from praat_capt.plugin import installation
from praat_capt.plugin.exchange import Request
from praat_capt.plugin.forms import remember
from praat_capt.plugin.objects import _ticked_tasks
from praat_capt.tasks.table import TASKS, Task


def plugin(*arguments):
    return CliRunner().invoke(cli, ["plugin", *arguments])


def test_install_check_and_uninstall(home):
    assert "not installed" in plugin("check").output
    assert plugin("install").exit_code == 0
    assert plugin("check").exit_code == 0
    assert plugin("uninstall").exit_code == 0
    assert not [path for path in home.rglob("*") if path.is_file()]
    assert "was not installed" in plugin("uninstall").output


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_the_users_files_and_changed_scripts_outlive_the_plugin(home, command):
    copy = installation.install()
    remember(Request("practise", {"sentence": "Only the form's memory."}, (), copy))
    (copy / "mine.praat").write_text("# my script")
    changed = "Erase all\n" + (copy / "draw_vot.praat").read_text("utf-8")
    (copy / "draw_vot.praat").write_text(changed, "utf-8")
    said = plugin(command).output
    assert (copy / "mine.praat").read_text() == "# my script"
    assert [path.read_text("utf-8") for path in (copy / "backups").iterdir()] == [changed]
    assert str(copy / "backups") in said
    assert plugin("check").exit_code == (command == "uninstall")


def test_a_form_that_the_user_changed_keeps_their_defaults(home):
    script = installation.install() / "practise.praat"
    mine = script.read_text("utf-8").replace("blue cup", "red pen")
    script.write_text(mine, "utf-8")
    remember(Request("practise", {"sentence": "Another."}, (), script.parent))
    assert script.read_text("utf-8") == mine


def test_the_next_model_is_not_offered_the_name_of_the_last(home):
    copy = installation.install()
    remember(Request("train", {"model_name": "my-vowels", "language": "es"}, (), copy))
    form = (copy / "train.praat").read_text("utf-8")
    assert "de...) es" in form
    assert "my-vowels" not in form


@pytest.mark.parametrize(
    ("platform", "praat6", "praat7"),
    [
        ("linux", ".praat-dir", ".config/praat"),
        ("darwin", "Library/Preferences/Praat Prefs", "Library/Application Support/Praat"),
        ("win32", "Praat", "AppData/Praat"),
    ],
)
def test_one_copy_serves_every_praat(home, monkeypatch, platform, praat6, praat7):
    monkeypatch.setattr(sys, "platform", platform)
    (home / praat7).mkdir(parents=True)
    assert installation.install().parent == home / praat7
    (home / praat6).mkdir(parents=True)
    assert installation.install().parent == home / praat6
    assert list(home.rglob("setup.praat")) == [home / praat6 / "plugin_capt" / "setup.praat"]


def test_check_names_each_fault_and_its_remedy(home):
    copy = installation.install()
    shutil.copytree(copy, installation.preference_folders()[1] / copy.name)
    (copy / "python.txt").write_text(str(home / "gone" / "python"), "utf-8")
    (copy / "tables.praat").unlink()
    checked = plugin("check")
    assert checked.exit_code == 1
    doubled, moved, incomplete = checked.output.splitlines()
    assert "doubles the menus" in doubled
    assert "moved or removed" in moved
    assert "incomplete" in incomplete
    assert checked.output.count("praat-capt plugin install") == 3


def test_a_new_task_reaches_the_forms(home, monkeypatch):
    monkeypatch.setitem(TASKS, "tone", Task("tone", "tones", {"tones": "Tone"}))
    form = (installation.install() / "train.praat").read_text("utf-8")
    assert re.findall(r"^ +option (\w+)$", form, re.M) == list(TASKS)
    boxes = {"vowels": "1", "aspiration": "1", "proficiency": "1"}
    assert _ticked_tasks(Request("annotate", boxes, (), home)) == list(TASKS)
    boxes["vowels"] = "0"
    assert _ticked_tasks(Request("annotate", boxes, (), home)) == ["aspiration", "proficiency"]


def test_another_preferences_folder(home):
    assert plugin("install", "--pref-dir", str(home / "lab")).exit_code == 0
    assert list(home.rglob("setup.praat")) == [home / "lab" / "plugin_capt" / "setup.praat"]


def test_every_script_is_in_a_menu_or_for_scripts_and_is_documented():
    named = set(re.findall(r'"(\w+\.praat)"', (installation.SCRIPTS / "setup.praat").read_text()))
    named |= {"tables.praat", "next_uncertain.praat", "draw_vowels.praat", "draw_vot.praat"}
    assert named == {path.name for path in installation.SCRIPTS.glob("*.praat")} - {"setup.praat"}
    manual = (installation.SCRIPTS.parent / "docs" / "plugin.md").read_text("utf-8")
    assert [name for name in named if name not in manual] == []


def test_a_form_remembers_values_as_one_line_each(home):
    copy = installation.install()
    fields = {
        "recordings": str(home),
        "passage": 'It\'s \\1 "so".\nendform\u2028deleteFile: "x"',
        "speakers": "one per subfolder",
        "own_model": f"{copy}/",
        "open_the_report": "0",
    }
    before = (copy / "annotate_folder.praat").read_text("utf-8").splitlines()
    remember(Request("annotate_folder", fields, (), copy))
    after = (copy / "annotate_folder.praat").read_text("utf-8").splitlines()
    changed = [new.split(None, 2)[2] for old, new in zip(before, after, strict=True) if old != new]
    assert changed == [str(home), 'It\'s \\1 "so". endform deleteFile: "x"', "2", "0"]
