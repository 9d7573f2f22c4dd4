"""SmolLM2, run inside the app by CTranslate2."""
