"""The SQL shell: `heapbase sql` with no query, on a terminal."""

import re
import signal
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from heapbase.cli.output import say
from heapbase.cli.query_output import ResultFormat, print_script
from heapbase.engine.querying.completion import Vocabulary
from heapbase.engine.querying.scripts import ScriptRunner
from heapbase_builder.errors import HeapbaseError
from heapbase_builder.messages import Message
from heapbase_builder.store.store import Store
from heapbase_queries.statements import is_finished

_QUIT = re.compile(r"[.\\]?(quit|exit)\s*;?|[.\\]q", re.IGNORECASE)
_HELP = re.compile(r"[.\\]?(help|\?)\s*;?|[.\\][^\n]*", re.IGNORECASE)
_PROMPT, _FURTHER_PROMPT = "heapbase> ", "     ...> "


def run_shell(store: Store, format: ResultFormat) -> None:
    """Read and run scripts until Ctrl-D or `exit`. An error or Ctrl-C ends only the script."""
    signal.set_wakeup_fd(-1)  # or `enforce_ctrl_c` would end the process
    say(Message("sql.shell_help"))
    with ScriptRunner(store) as runner:
        prompt: PromptSession[str] = PromptSession(
            _PROMPT,
            multiline=True,
            prompt_continuation=_FURTHER_PROMPT,
            key_bindings=_enter_runs_finished_scripts(),
            history=_history(store),
            complete_while_typing=False,
        )
        while True:
            try:
                completer = _NameCompleter(Vocabulary(store, runner.temporary_columns()))
                script = prompt.prompt(completer=completer).strip()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
            if _QUIT.fullmatch(script):
                return
            if script == ".tables":
                _run(runner, "SHOW TABLES", format)
            elif _HELP.fullmatch(script):
                say(Message("sql.shell_help"))
            elif script:
                _run(runner, script, format)


def _run(runner: ScriptRunner, script: str, format: ResultFormat) -> None:
    try:
        print_script(partial(runner.run, script), format)
    except KeyboardInterrupt:
        say(Message("sql.stopped"))
    except HeapbaseError as error:
        say(Message("cli.error", error=error))


def _enter_runs_finished_scripts() -> KeyBindings:
    bindings = KeyBindings()

    @bindings.add("enter")
    def enter(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        script = buffer.text.strip()
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif not script or is_finished(script) or _QUIT.fullmatch(script) or _HELP.fullmatch(script):
            buffer.validate_and_handle()
        else:
            buffer.newline()

    return bindings


def _history(store: Store) -> History:
    path = store.root / ".heapbase-sql-history"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
        return FileHistory(path)
    return InMemoryHistory()


class _NameCompleter(Completer):
    """Offers the shell's completions for the word at the cursor."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed, words = self._vocabulary.completions(document.text, document.cursor_position)
        for word in words:
            yield Completion(word, start_position=-len(typed))
