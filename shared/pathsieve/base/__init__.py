"""What every layer may use: array types, memory, threads, caches, and a running tool's context."""
