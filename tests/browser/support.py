def press(tab, label):
    tab.get_by_role("button", name=label).last.click()


def metric(tab, label):
    return tab.get_by_test_id("stMetric").filter(has_text=label).get_by_test_id("stMetricValue").first


def download(tab, label):
    with tab.expect_download() as started:
        press(tab, label)
    return started.value.path().read_bytes()
