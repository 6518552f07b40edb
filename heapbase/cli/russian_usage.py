"""Help pages and usage errors in Russian. Typer has its own words for them in English alone."""

from typing import Any

from typer import BadParameter, TyperException
from typer._click import Command, Context, HelpFormatter, Parameter
from typer._click.exceptions import BadOptionUsage, MissingParameter, NoSuchOption
from typer.core import TyperCommand, TyperGroup

from heapbase.cli.output import spoken
from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Message


class RussianCommand(TyperCommand):
    """One command, which words its own help and the mistakes in its arguments."""

    def format_help(self, ctx: Context, formatter: HelpFormatter) -> None:
        _write_help(self, ctx, formatter)

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except TyperException as error:
            raise _usage_error(_mistake(error, self, ctx), ctx) from None


class RussianCommands(TyperGroup):
    """`heapbase` itself, with the list of its commands."""

    def format_help(self, ctx: Context, formatter: HelpFormatter) -> None:
        _write_help(self, ctx, formatter)
        rows = [(name, (command.help or "").partition("\n")[0]) for name, command in self.commands.items()]
        with formatter.section(spoken(Message("cli.commands"))):
            formatter.write_dl(rows)

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        known = [*self.commands, *ctx.help_option_names]
        if args and args[0] not in known:
            raise _usage_error(Message("cli.no_command", name=args[0], hint=did_you_mean(args[0], known)), ctx)
        return super().parse_args(ctx, args)


def _write_help(command: Command, ctx: Context, formatter: HelpFormatter) -> None:
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    options = [param for param in command.params if param not in arguments]
    pieces = [piece for argument in arguments for piece in argument.get_usage_pieces(ctx)]
    usage = Message("cli.usage_of_all") if ctx.parent is None else Message("cli.usage", arguments=" ".join(pieces))
    formatter.write_usage(ctx.command_path, spoken(usage), prefix=spoken(Message("cli.usage_heading")))
    command.format_help_text(ctx, formatter)
    if arguments:
        with formatter.section(spoken(Message("cli.arguments"))):
            formatter.write_dl(_rows(arguments, ctx))
    with formatter.section(spoken(Message("cli.options"))):
        formatter.write_dl([*_rows(options, ctx), ("--help", spoken(Message("cli.help")))])


def _rows(params: list[Parameter], ctx: Context) -> list[tuple[str, str]]:
    return [(record[0], _explained(param)) for param in params if (record := param.get_help_record(ctx))]


def _explained(param: Any) -> str:
    text = param.help or ""
    if param.required:
        return spoken(Message("cli.required", help=text))
    if param.default is None or isinstance(param.default, bool) or not param.show_default:
        return str(text)
    return spoken(Message("cli.default", help=text, value=str(param.default)))


def _mistake(error: TyperException, command: Command, ctx: Context) -> Message:
    match error:
        case NoSuchOption(option_name=name):
            known = [option for param in command.get_params(ctx) for option in param.opts if option.startswith("-")]
            return Message("cli.no_option", name=name, hint=did_you_mean(name, known))
        case MissingParameter(param=Parameter() as param):
            return Message("cli.missing", name=param.opts[0])
        case BadParameter(param=Parameter() as param):
            return Message("cli.bad_value", name=param.opts[0], expected=_expected(param))
        case BadOptionUsage(option_name=name):
            is_switch = any(name in param.opts and getattr(param, "is_flag", False) for param in command.params)
            return Message("cli.takes_no_value", name=name) if is_switch else Message("cli.needs_value", name=name)
    return Message("cli.extra_arguments")


def _expected(param: Parameter) -> Message:
    if choices := getattr(param.type, "choices", None):
        return Message("cli.expected_choice", choices=", ".join(map(str, choices)))
    if param.type.name.startswith(("int", "float")):
        return Message("cli.expected_number")
    return Message("cli.expected_path")


def _usage_error(mistake: Message, ctx: Context) -> InputError:
    return InputError(Message("cli.usage_error", mistake=mistake, command=ctx.command_path))
