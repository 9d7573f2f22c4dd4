import segno


def press(tab, label):
    tab.get_by_role("button", name=label, exact=label in ("Run", "Ask")).last.click()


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
