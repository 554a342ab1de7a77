"""Defaults that the command line shows too. Nothing is imported here, so that `--help` stays quick."""

LOOPBACK = "127.0.0.1"
RECORD_MEGABYTES = 2000
