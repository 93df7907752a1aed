from playwright.sync_api import expect


def test_a_link_is_copied_where_the_page_has_no_clipboard_api_as_over_plain_http(page_for):
    page = page_for("admin")
    page.add_init_script("delete Navigator.prototype.clipboard")
    page.goto("/people/")
    page.locator("#invite button").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
