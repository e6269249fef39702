import contextlib
import os
import platform
import shutil
import warnings

with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
    print("debugging")
warnings.warn("the input is small", stacklevel=1)
print(input().center(shutil.get_terminal_size().columns, "="))
print(platform.system(), platform.python_implementation())
