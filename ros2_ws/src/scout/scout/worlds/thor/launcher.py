"""`python launcher.py PARENT_PID COMMAND...` becomes the command, tied to its parent's life.

The client has no say in how its child starts, so this runs in front of Unity.
"""

import ctypes
import os
import signal
import sys

_PR_SET_PDEATHSIG = 1

if __name__ == "__main__":
    parent, *command = sys.argv[1:]
    os.setsid()  # Ctrl-C is for the parent, and one signal to the group ends any helpers too
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    os.dup2(2, 1)  # the parent's standard output may be JSON
    if os.getppid() == int(parent):
        try:
            os.execv(command[0], command)
        except OSError as error:
            sys.exit(f"{command[0]}: {error.strerror}")
