"""Open the page for a teacher who double-clicked start-heapbase.cmd, installing heapbase first if need be.

It runs before anything is installed, so it uses the standard library alone. Its arguments go to `heapbase serve`.
"""

import hashlib
import os
import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
SOURCES = ("heapbase", "builder", "queries", "data")


def fingerprint() -> str:
    """What an installation was made from. It changes with a new version of heapbase or of Python."""
    digest = hashlib.sha256(f"{sys.version} {sys.executable}".encode())
    files = sorted(path for folder in SOURCES for path in (PROJECT / folder).rglob("*") if path.is_file())
    for path in (PROJECT / "pyproject.toml", *files):
        if path.suffix != ".pyc":
            digest.update(path.read_bytes())
    return digest.hexdigest()


def is_for_this_python(home: Path) -> bool:
    """Windows keeps the libraries of all versions of Python in a folder of one name, where pip would reuse them."""
    settings = home / "pyvenv.cfg"
    version = f"version = {sys.version_info.major}.{sys.version_info.minor}."
    return settings.is_file() and version.encode() in settings.read_bytes()


def install(home: Path, python: Path) -> bool:
    """Put heapbase into an environment of its own. Returns whether that went well."""
    print("Устанавливаю heapbase. Это займёт несколько минут; сейчас нужен интернет.", flush=True)
    try:
        venv.create(home, clear=not is_for_this_python(home), with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--disable-pip-version-check", PROJECT], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        print(error)
        return False
    return True


def main() -> int:
    if sysconfig.get_platform() != "win-amd64":
        print("Нужен 64-разрядный Python для Windows: на сайте python.org он называется «Windows installer (64-bit)».")
        return 1
    # Not in the project's folder, which may be synchronised with a cloud or lie too deep for Windows' paths.
    home = Path(os.environ["LOCALAPPDATA"]) / "heapbase-program"
    python, stamp, wanted = home / "Scripts" / "python.exe", home / "installed.txt", fingerprint()
    if not (python.is_file() and stamp.is_file() and stamp.read_text(encoding="ascii") == wanted):
        if not install(home, python):
            print("Установка не удалась. Проверьте интернет и свободное место на диске и запустите файл снова.")
            return 1
        stamp.write_text(wanted, encoding="ascii")
    # -P: the installed heapbase, not the folder of that name in the project.
    serve = [str(python), "-P", "-m", "heapbase", "serve", *sys.argv[1:]]
    with suppress(KeyboardInterrupt):
        return subprocess.call(serve, env={"HEAPBASE_LANGUAGE": "ru"} | os.environ)
    return 0


if __name__ == "__main__":
    sys.exit(main())
