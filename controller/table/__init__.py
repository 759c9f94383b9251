"""The core: inputs and the time in, messages and a scene out. It has no thread, socket or pin."""
