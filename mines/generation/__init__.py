"""What the deduction and probability problems share: making, reading and checking positions."""
