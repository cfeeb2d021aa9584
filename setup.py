"""The list of packages, which pyproject.toml cannot state: it is those found by searching, plus styles/."""

from setuptools import find_namespace_packages, setup

setup(
    packages=[
        *find_namespace_packages(include=["innernet_tui", "innernet_tui.*"], exclude=["*.__pycache__"]),
        "innernet_tui.styles",
    ],
    package_dir={"innernet_tui": "innernet_tui", "innernet_tui.styles": "styles"},
)
