"""Problems: reading their specs, and calling their code."""
