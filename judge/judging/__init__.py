"""Running solutions as Jobs on workers, and scoring what comes back."""
