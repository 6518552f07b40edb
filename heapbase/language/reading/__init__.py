"""Russian task text in, task model out. reader.py runs the steps: text/, grammar/, scanning/ and assembly/."""
