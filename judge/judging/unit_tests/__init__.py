"""Runs a setter's pytest or unittest file against a confined solution.

    worker --starts--> host --forks--> tester <--line--> child
    meters both        has pytest      runs one test     confined; runs the solution

The files here run in the judge and its workers. Those in `tester/` run in the host and the tester.
"""
