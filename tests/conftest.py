import os

from hypothesis import settings

# The matrices here are small, so threads would only keep the test processes waiting.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")
