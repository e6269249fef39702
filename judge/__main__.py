import os
import sys

if __name__ == "__main__":
    # `python -m` puts the current folder first, where a student's json.py would shadow the real one.
    if sys.path[0] == os.getcwd():
        del sys.path[0]

    from judge.cli.main import main

    main()
