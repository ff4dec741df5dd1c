"""The framer, the debaters and the judge, played by a model."""
