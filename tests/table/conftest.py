import pytest


@pytest.fixture(params=["hall", "reed"])
def kind(request):
    return request.param
