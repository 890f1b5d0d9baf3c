import re
from pathlib import Path

import pytest

from pavedesk.cli.main import COMMANDS, main
from pavedesk.gui.manual import anchor_of

ROOT = Path(__file__).parents[1]


def anchors_of(page):
    return set(map(anchor_of, re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)))


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_to_a_file_and_its_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_is_in_the_manual(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"pavedesk {command}" in capsys.readouterr().out
    assert f"`{command}`" in (ROOT / "docs" / "command-line.md").read_text("utf-8")
