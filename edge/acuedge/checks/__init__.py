"""Judging a model file by its task, against the float model's answers on the cases that its bundle stores."""
