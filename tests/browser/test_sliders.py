import itertools

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from belieflab.theory import beta
from tests.support import exported


@pytest.fixture
def reporting(server, participant):
    session = server.create_session("demo", 1)
    driver = participant(server.url + session["link"])
    driver.play(until="ready")
    driver.play(until="report")
    return session, driver


def test_the_browsers_beta_is_pythons(reporting):
    cases = [
        (mean / 100, max(0.005, share * beta.sd_cap(mean / 100)))
        for mean, share in itertools.product([1, 2, 17, 50, 75, 98, 99], [0, 0.3, 0.9, 0.99, 1])
    ]
    found = reporting[1].page.evaluate(
        """async cases => {
            const { curve, quantile, sdCap } = await import("/static/belieflab/beta.js");
            return cases.map(([mean, sd]) => {
                const points = curve(mean, sd);
                const interval = [0.05, 0.95].map(p => quantile(points, p));
                return [sdCap(mean), points.x, points.density, interval];
            });
        }""",
        cases,
    )
    for (mean, sd), (cap, x, density, interval) in zip(cases, found, strict=True):
        oracle = stats.beta(*np.round(beta.shape(mean, sd), 11))
        assert cap == pytest.approx(beta.sd_cap(mean), abs=1e-14)
        assert density == pytest.approx(oracle.pdf(x), rel=1e-6, abs=1e-12)
        assert interval == pytest.approx(oracle.ppf([0.05, 0.95]), abs=0.003)


def test_an_untouched_slider_is_no_answer_but_the_middle_is(server, reporting):
    session, driver = reporting
    mean, sd = driver.page.query_selector_all("answer-slider")
    go_on = driver.page.get_by_role("button", name="Continue")
    for slider in (mean, sd):
        go_on.click()
        expect(driver.page.get_by_text("Please set each slider first")).to_be_visible()
        assert exported(server, session)["urn_task"] == []
        driver.slide(slider, 0.5)
    go_on.click()
    driver.page.get_by_text("second guess").wait_for()
    assert exported(server, session)["urn_task"][0]["prior_mean"] == "50.0"
    assert driver.page.locator(".touched").count() == 0


def test_the_cap_follows_the_mean_and_can_be_reported(server, reporting):
    session, driver = reporting
    keys, value = driver.page.keyboard, driver.page.locator("[name=sd] .value")
    keys.type("50")
    keys.press("Tab")
    keys.press("End")
    expect(value).to_have_text("± 28.87")
    expect(driver.page.locator(".when-drawn")).to_contain_text("between 5% and 95%")
    keys.press("Shift+Tab")
    keys.press("End")
    expect(value).to_have_text("± 0.99")
    keys.type("75\n")
    driver.page.get_by_text("second guess").wait_for()
    row = exported(server, session)["urn_task"][0]
    assert [float(row["prior_a"]), float(row["prior_b"])] == pytest.approx([3, 1])


def test_a_wrong_quiz_answer_is_marked_and_the_instructions_stay_at_hand(server, participant):
    driver = participant(
        server.url + server.create_session("demo", 1, study_quiz_attempts=3)["link"]
    )
    driver.play(until="quiz")
    for option in driver.page.locator("[value=a]").all():
        option.check()
    driver.page.get_by_role("button", name="Check my answers").click()
    expect(driver.page.get_by_text("Your answer to this question was wrong")).to_have_count(3)
    expect(driver.page.locator("input:checked")).to_have_count(2)
    expect(driver.page.get_by_text("Attempts left: 2")).to_be_visible()
    driver.page.get_by_role("button", name="Read the instructions again").click()
    expect(driver.page.locator("dialog")).to_contain_text("99 urns")


@pytest.mark.parametrize(
    ("keys", "value"),
    [("3 7 . 2", 37), ("3 7 , 6", 38), ("4 Backspace 5 6", 56), ("7 5 8 0", 80), ("1 0 0", 99)],
)
def test_a_typed_number_is_read_as_it_was_meant(reporting, keys, value):
    page = reporting[1].page
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.locator("[name=mean] .value")).to_have_text(f"{value}%")
