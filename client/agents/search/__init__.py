"""The default agent, which simulates shots and plans whole attempts."""
