"""What leaves a dataset: its tables, and a copy of a model without its patients."""
