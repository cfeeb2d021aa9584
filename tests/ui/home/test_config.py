"""The config file."""

import pytest

from innernet_tui.errors import InvalidInput
from innernet_tui.ui.key_table import KEY_TABLE
from innernet_tui.ui.kit import config


@pytest.fixture
def settings(tmp_path, monkeypatch):
    path = tmp_path / "config.toml"
    monkeypatch.setattr(config, "config_path", lambda: path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_the_theme_and_keys_are_the_users(app, atlas, settings, encoding):
    settings.write_text(
        'theme = "Light"\r\n[keys]\r\nhome.fork = "j"\r\n"list.down" = [",", "F2"]\r\n', encoding, newline=""
    )
    async with app() as user:
        assert user.app.theme == "light"
        assert "j fork" in user.footer
        await user.do("f", "down")
        assert user.selection == "● trunk"
        await user.do("3", ",", "f2")
        assert user.selection == "team"
        await user.do("j")
        await user.see("Fork a branch")


async def test_a_rebound_key_wins_over_one_that_had_it(app, atlas, settings):
    settings.write_text('[keys]\nhome.fork = "j"\n')
    async with app() as user:
        await user.do("j")
        await user.see("Fork a branch")


@pytest.mark.parametrize(
    ("written", "pressed"), [("esc", "escape"), ("PgDn", "pagedown"), ("↓", "down"), ("Shift + n", "N")]
)
async def test_a_key_may_be_written_as_the_help_shows_it(app, atlas, settings, written, pressed):
    settings.write_text(f'[keys]\nhome.fork = "{written}"\n', "utf-8")
    async with app() as user:
        await user.do(pressed)
        await user.see("Fork a branch")


async def test_hints_name_the_users_own_keys(app, memory, settings):
    settings.write_text('[keys]\nhome.handoff = "W"\npage.create = "n"\n', "utf-8")
    async with app() as user:
        await user.see("3 n  Write a page", "W    Note where you left off")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("theme = dark", "line 1"),
        ('theme = "pink"', "Choose 'dark' or 'light'"),
        ('them = "dark"', "Did you mean 'theme'"),
        ('[keys]\nhome.frok = "x"', "Did you mean 'home.fork'"),
        ('[keys]\nhome.fork = "control-x"', "is not a key"),
        ("[keys]\nhome.fork = 3", "is not a key"),
        ("[keys]\nhome.fork = []", "is not a key"),
        ("keys = 3", "[keys]"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(settings, text, cause):
    settings.write_text(text)
    with pytest.raises(InvalidInput) as raised:
        config.Config.load(KEY_TABLE)
    assert str(settings) in str(raised.value)
    assert cause in str(raised.value)
