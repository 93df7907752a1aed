import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.tipsmith.team import ADDRESSES, Team


@pytest.mark.parametrize(
    "looks",
    [
        {"locale": "en", "color_scheme": "light", "viewport": {"width": 1280, "height": 800}},
        {"locale": "zh-CN", "color_scheme": "dark", "viewport": {"width": 375, "height": 700}},
    ],
    ids=["english-light-desktop", "chinese-dark-phone"],
)
def test_every_page_passes_axe_and_fits_the_screen(page_for, client_for, looks):
    team, faults, seen = Team(), {}, 0
    pages = {person: page_for(person, **looks) for person in team.people.values()}
    for name in ADDRESSES:
        person = team.someone_for(name)
        response = client_for(person).get(team.url(name))
        if response.status_code != 200 or response.streaming or not response.text.startswith("<!doctype"):
            continue
        page, seen = pages[person], seen + 1
        page.goto(team.url(name))
        violations = Axe().run(page).response["violations"]
        found = [f"{rule['id']}: {node['html'][:100]}" for rule in violations for node in rule["nodes"][:2]]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append("scrolls sideways")
        if found:
            faults[name] = found
    assert faults == {}
    assert seen > 30
