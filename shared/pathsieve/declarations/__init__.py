"""What a declaration is made of. Nothing heavy is imported; tools use it through `pathsieve.declare`."""
