"""Real servers on 127.0.0.1 and scripted participants, for benchmarks and tests."""
