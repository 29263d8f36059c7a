"""Train the VOT network and the `capt` aspiration classifier."""
