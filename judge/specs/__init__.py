"""Problems: reading specs, and making, validating and checking cases."""
