"""The debate itself, independent of any chat platform or model. Internal."""
