"""The Python interface, which `import pathsieve` offers."""
