import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="package")
def one_blas_thread():
    """As in the service. On a busy machine, threads make a request's small products ten times slower."""
    with threadpool_limits(1, "blas"):
        yield
