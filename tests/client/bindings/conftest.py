import pytest

pytest.register_assert_rewrite("medley", "programs")
