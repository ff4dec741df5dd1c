"""Background work: model calls, posts, recounts and the tick."""
