"""From a failing input to the simplest that fails in the same way."""
