import pytest

from tests.browser.driver import Driver


@pytest.fixture
def participant(chromium):
    """Opens a link in a new browser profile. No page may raise an error or ask another host."""
    drivers = []

    def open_link(url, by="mouse", **options):
        drivers.append(Driver(chromium, by, **options))
        drivers[-1].page.goto(url)
        return drivers[-1]

    yield open_link
    for driver in drivers:
        assert driver.faults == []
        assert all("://127.0.0.1:" in r.url or r.url.startswith("data:") for r in driver.requests)
        driver.context.close()
