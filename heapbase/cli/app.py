"""The entry point: finds the command, and turns errors into a message and an exit status."""

import io
import os
import sys
from importlib import import_module
from pathlib import Path

import typer

from heapbase.cli.interrupts import INTERRUPTED, enforce_ctrl_c
from heapbase.cli.output import say, spoken
from heapbase_builder.errors import HeapbaseError, InputError


def command_names() -> list[str]:
    return sorted(path.stem for path in (Path(__file__).parent / "commands").glob("[a-z]*.py"))


def create_app(names: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def heapbase() -> None:
        """Tablebases for heap games. Try: heapbase solve demo-2026"""

    for name in names:
        module = import_module(f"heapbase.cli.commands.{name}")
        help_text = spoken(module.HELP) if hasattr(module, "HELP") else None
        app.command(name, help=help_text, context_settings=getattr(module, "SETTINGS", None))(module.command)
    return app


def _refuse_repeats(arguments: list[str]) -> None:
    """The parser would keep only the last, and another game would be solved."""
    for flag in ("--moves", "--end", "--winner", "--start"):
        if sum(argument.partition("=")[0] == flag for argument in arguments) > 1:
            raise InputError(f'{flag} is given twice; say it all at once, as in --moves "+1 *2" --end "a>=30 or b>=30"')


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        arguments = sys.argv[1:]
        enforce_ctrl_c()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Russian text would be all question marks in cp1252, which an English Windows redirects to.
            has_russian = bool("я".encode(stream.encoding, "ignore"))
            stream.reconfigure(encoding=stream.encoding if has_russian else "utf-8", errors="heapbase")
    if arguments == ["--version"]:
        from importlib.metadata import version

        print("heapbase", version("heapbase"))
        return
    names = command_names()
    try:
        _refuse_repeats(arguments)
        # Only the command that runs is imported. Windows would expand the `*2` of a move as a file pattern.
        app = create_app([name for name in names if [name] == arguments[:1]] or names)
        app(arguments, prog_name="heapbase", windows_expand_args=False)
    except HeapbaseError as error:
        say(f"error: {error}")
        sys.exit(error.exit_status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (OSError, MemoryError) as error:
        say(f"error: {str(error) or 'out of memory'}")
        sys.exit(1)
    except KeyboardInterrupt:
        say("interrupted")
        sys.exit(INTERRUPTED)
