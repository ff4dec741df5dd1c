"""What people see, as platform-neutral blocks."""
