import shutil

import pytest


@pytest.fixture(params=["system", "wasi"])
def build(request):
    if request.param == "system" and not shutil.which("dot"):
        pytest.skip("dot is not on PATH: apt install graphviz")
    return request.param
