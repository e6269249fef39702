"""Running untrusted code. Nothing here knows an expected answer."""
