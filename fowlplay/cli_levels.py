"""The names and options of `fowlplay levels`."""

import typer

app = typer.Typer(help="Import, generate and show levels.", rich_markup_mode=None)
