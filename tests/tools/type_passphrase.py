"""Runs a shell command on a terminal of its own, and types a line at each prompt for a passphrase.

Usage: type_passphrase.py COMMAND LINE...
It waits until the terminal would not show the line. The exit status is the command's.
"""

import os
import pty
import sys
import termios


def main(command: str, *lines: str) -> None:
    child, terminal = pty.fork()
    if child == 0:
        os.execvp("bash", ["bash", "-c", command])
    shown = b""
    for count, line in enumerate(lines):
        while shown.count(b"Passphrase: ") <= count:
            shown += os.read(terminal, 100)
        # The prompt comes just before the echo is turned off.
        while termios.tcgetattr(terminal)[3] & termios.ECHO:
            os.sched_yield()
        os.write(terminal, line.encode() + b"\n")
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
