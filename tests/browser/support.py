import segno

from tests.support import until

DOTS = "[aria-roledescription=circle]"
_MIDDLE = """(mark) => {
  mark.scrollIntoView({block: 'nearest'});
  const box = mark.getBoundingClientRect();
  return box.width ? [box.x + box.width / 2, box.y + box.height / 2] : null;
}"""


def press(tab, label):
    tab.get_by_role("button", name=label, exact=label in ("Run", "Ask")).last.click()


def middle_of(mark):
    """A chart replaces its marks whenever it is drawn, so the one that was found may be gone when it is measured."""
    return until(lambda: mark.evaluate(_MIDDLE))


def click_mark(mark):
    """By its place, as a finger does."""
    mark.page.mouse.click(*middle_of(mark))


def download(tab, label):
    with tab.expect_download() as started:
        press(tab, label)
    return started.value.path().read_bytes()


def link_in_qr_code(projector):
    """Checked against the picture, so that it is the link that a camera would read."""
    picture = projector.get_by_alt_text("QR code")
    link = picture.locator("..").get_attribute("href")
    expected = segno.make(link, micro=False).svg_data_uri(light="white", border=3, omitsize=True)
    assert picture.get_attribute("src") == expected
    return link
