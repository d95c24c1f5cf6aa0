web: python -m belieflab serve --host 0.0.0.0
