"""What runs inside a job: its arguments and log, and reading and writing a results folder."""
