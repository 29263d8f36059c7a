"""Train the formant guide, which tells a sound Burg analysis from a faulty one."""
