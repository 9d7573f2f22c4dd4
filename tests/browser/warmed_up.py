"""Imported by the process that apps are forked from: what each of them would otherwise import and analyse again."""

import gc
import inspect
import os
import pkgutil
from importlib import import_module
from tempfile import TemporaryDirectory

from streamlit.components.v2 import manifest_scanner

import core
from core.charts import grid, heatmap, scatter
from core.disk import text_cache
from core.results.listing import list_results, scoreboards
from core.results.recorded import on_every_poll, on_the_paper
from core.results.views import Preferences
from core.store.recordings import recordings

# Not the pages, so that a deep link still has to import what it needs.
_LIBRARIES = """httpx ollama openai pandas pytest scipy.special streamlit.emojis uvicorn
    streamlit.web.server.starlette.starlette_app tests.browser.warm_start""".split()
_OURS = [module.name for module in pkgutil.walk_packages(core.__path__, "core.") if module.name != "core.__main__"]

gc.disable()
for name in (*_LIBRARIES, *_OURS):
    import_module(name)
inspect.stack()  # Streamlit's first call looks up every module's file
manifest_scanner.scan_component_manifests = list  # it reads every installed package; test_installed.py covers that

with TemporaryDirectory() as folder:
    os.environ["INTERGROUP_HOME"] = folder
    listing = list_results(run for recording in recordings().values() for run in recording.current_runs)
    for board in scoreboards(listing.results.values(), Preferences()):
        grid.of_study(board)
    on_the_paper()
    [result, *_] = on_every_poll()
    scatter.against_poll(result)
    heatmap.of_model(result)
    text_cache.close_all()  # no connection may cross a fork

gc.freeze()  # or each app's collector would copy every page of it
gc.enable()
