"""The AIBirds wire protocol: a codec with no I/O, and an asyncio connection on it."""
