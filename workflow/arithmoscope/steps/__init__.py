"""What a job does, for the kinds of job that both studies have: load, call, save."""
