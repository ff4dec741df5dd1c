"""Whether Moot loses or repeats anything while it is being killed. `__main__` has the method."""
