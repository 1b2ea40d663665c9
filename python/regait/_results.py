import html
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._gaits import Gait
from ._types import StrPath


def figures_html(title: str, figures: Mapping[str, Any]) -> str:
    rows = "".join(
        f"<tr><th>{html.escape(name)}</th><td>{html.escape(text)}</td></tr>"
        for name, text in shown(figures).items()
    )
    return f"<table><caption>{html.escape(title)}</caption>{rows}</table>"


def shown(figures: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: f"{value:.4g}" if isinstance(value, float) else str(value)
        for name, value in figures.items()
        if isinstance(value, str | int | float)
    }


class Result(Mapping[str, Any]):
    """What a command's --json prints, as keys and as attributes: result.speed_m_s.

    `files` holds the text of each file that the command made, by name.
    """

    def __init__(self, command: str, figures: dict[str, Any], files: dict[str, str]) -> None:
        self.command = command
        self.figures = figures
        self.files = files

    @property
    def gait(self) -> Gait:
        """The gait that gait() or recover() found."""
        if "gait.json" not in self.files:
            raise AttributeError(f"{self.command}() makes no gait")
        return Gait.parse(self.files["gait.json"])

    def save(self, folder: StrPath, *, force: bool = False) -> None:
        """Writes `files` into `folder`, as a set. Only `force` replaces earlier ones."""
        _native.save_result_files(Path(folder), list(self.files.items()), force)

    def __getitem__(self, name: str) -> Any:
        return self.figures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.figures)

    def __len__(self) -> int:
        return len(self.figures)

    def __getattr__(self, name: str) -> Any:
        figures = vars(self).get("figures", {})
        if name not in figures:
            raise AttributeError(f"this result has no {name!r}; it has {', '.join(figures)}")
        return figures[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.figures]

    def __repr__(self) -> str:
        figures = ", ".join(f"{name}={text}" for name, text in shown(self.figures).items())
        return f"<regait.{self.command}: {figures}>"

    def _repr_html_(self) -> str:
        if "report.html" not in self.files:
            return figures_html(f"regait.{self.command}", self.figures)
        return (
            f'<iframe sandbox="allow-scripts allow-downloads" title="regait.{self.command}" '
            'style="width:100%;height:720px;border:0" '
            f'srcdoc="{html.escape(self.files["report.html"])}"></iframe>'
        )
