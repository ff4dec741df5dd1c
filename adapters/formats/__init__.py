"""Reports, pictures, and other tools' file formats."""
