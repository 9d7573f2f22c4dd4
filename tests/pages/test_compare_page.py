from tests.support import finish, race


def test_compare_opens_every_kind_of_cell_and_two_models(visit, saved):
    finish(race(saved))
    assert visit("compare").charts == 3
    tab = visit("compare", show="one")
    options = tab.find("selectbox", "Result").options
    for origin in ("(published)", "(recorded)", "(yours)"):
        tab.find("selectbox", "Result").select_index(next(n for n, label in enumerate(options) if origin in label))
        assert (tab.run().charts, "Better than chance?" in tab.text) == (3, True)
    assert "over 42 shared pairs" in visit("compare", show="two").text
