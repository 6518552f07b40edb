"""The entry point: finds the command, and turns errors into a message and an exit status."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path

import typer

from heapbase.cli.interrupts import INTERRUPTED, enforce_ctrl_c
from heapbase.cli.output import say, spoken, user_language
from heapbase.cli.russian_usage import RussianCommand, RussianCommands
from heapbase_builder.errors import HeapbaseError, InputError
from heapbase_builder.messages import Language, Message


def command_names() -> list[str]:
    return sorted(path.stem for path in (Path(__file__).parent / "commands").glob("[a-z]*.py"))


def create_app(names: list[str]) -> typer.Typer:
    """The commands of these names. Each is a module of commands/ with a `command`, its `HELP` and any `SETTINGS`."""
    is_russian = user_language() is Language.RUSSIAN
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    # With no callback, a lone command would become the whole program.
    app.callback(cls=RussianCommands if is_russian else None, help=spoken(Message("cli.about")))(lambda: None)
    for name in names:
        module = import_module(f"heapbase.cli.commands.{name}")
        app.command(
            name,
            cls=RussianCommand if is_russian else None,
            help=spoken(module.HELP),
            context_settings=getattr(module, "SETTINGS", None),
        )(module.command)
    return app


def _refuse_repeats(arguments: list[str]) -> None:
    """The parser would keep only the last, and another game would be solved."""
    for flag in ("--moves", "--end", "--winner", "--start"):
        if sum(argument.partition("=")[0] == flag for argument in arguments) > 1:
            raise InputError(Message("cli.repeated_flag", flag=flag))


def _collect_garbage_rarely() -> None:
    """Loading libraries makes objects that live to the end; walking them again and again slows a short command."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def main(arguments: list[str] | None = None) -> None:
    """Run the command that the arguments name, by default those of the process."""
    if arguments is None:
        arguments = sys.argv[1:]
        enforce_ctrl_c()
        _collect_garbage_rarely()
        # No command has large matrices, and each thread that numpy starts for them spins for a tenth of a second.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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
        say(Message("cli.error", error=error))
        sys.exit(error.exit_status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (OSError, MemoryError) as error:
        say(Message("cli.error", error=str(error) or Message("cli.out_of_memory")))
        sys.exit(1)
    except KeyboardInterrupt:
        say(Message("cli.interrupted"))
        sys.exit(INTERRUPTED)
