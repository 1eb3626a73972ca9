"""The ways to score venues for someone. `table` names them all."""
